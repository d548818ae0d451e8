// Asks compilers about themselves, once.
#ifndef CT_INSTRUMENTER_DRIVER_COMPILERS_H
#define CT_INSTRUMENTER_DRIVER_COMPILERS_H

#include "instrumenter/toolchain/Toolchain.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace ct {

/// Changes when the file is replaced.
std::string fileIdentity(llvm::StringRef Path);

struct CompilerAnswer {
  std::string Output, Messages;
};

/// Safe to use from several threads.
class Compilers {
public:
  /// Answers outlive the process in the user's cache, if that can be written.
  Compilers();
  /// Where they go if it cannot.
  void fallBackOn(llvm::StringRef Folder);
  const std::string &cacheFolder() const { return Cache; }

  /// Reads a command as the family of its compiler does.
  llvm::Expected<CompilerCommand> parse(const Words &Line, llvm::StringRef Directory);

  /// The fileIdentity of the command's compiler. Fails if there is no such program.
  llvm::Expected<std::string> identity(const CompilerCommand &Command);
  llvm::Expected<CompilerFacts> facts(const CompilerCommand &Command, bool IsCxx);
  /// After facts(). Empty if it does not say.
  std::string version(const CompilerCommand &Command, bool IsCxx);

private:
  llvm::Expected<const CompilerAnswer &> macrosOf(const CompilerCommand &Command, bool IsCxx);
  /// What the compiler prints for `Query`; empty if it fails, and then it is not kept.
  llvm::Expected<CompilerAnswer> ask(const Words &Query, llvm::StringRef Directory,
                                     llvm::StringRef Key);
  llvm::Expected<const Toolchain *> familyOf(const CompilerCommand &Command);

  std::string Cache;
  std::recursive_mutex Guard;
  llvm::StringMap<std::string> Identities;
  llvm::StringMap<const Toolchain *> Families;
  llvm::StringMap<CompilerAnswer> Answers;
};

} // namespace ct

#endif
