// Asks compilers about themselves, once.
#ifndef CT_INSTRUMENTER_DRIVER_TOOLCHAINS_H
#define CT_INSTRUMENTER_DRIVER_TOOLCHAINS_H

#include "instrumenter/Instrument.h"
#include "instrumenter/driver/CompilerCommand.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace ct {

/// Changes when the file is replaced.
std::string fileIdentity(llvm::StringRef Path);

/// Safe to use from several threads.
class Toolchains {
public:
  /// Answers outlive the process in the user's cache, or in `Fallback` if that cannot be written.
  explicit Toolchains(llvm::StringRef Fallback);

  const std::string &cacheFolder() const { return Cache; }
  /// The fileIdentity of the command's compiler. Fails if there is no such program.
  llvm::Expected<std::string> identity(const CompilerCommand &Command);
  llvm::Expected<CompilerFacts> facts(const CompilerCommand &Command, bool IsCxx);

private:
  llvm::Expected<std::string> definitions(const Words &Query, llvm::StringRef Directory,
                                          llvm::StringRef Key);

  std::string Cache;
  std::recursive_mutex Guard;
  llvm::StringMap<std::string> Identities;
  llvm::StringMap<CompilerFacts> Known;
};

} // namespace ct

#endif
