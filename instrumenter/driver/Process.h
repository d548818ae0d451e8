// Running other programs.
#ifndef CT_INSTRUMENTER_DRIVER_PROCESS_H
#define CT_INSTRUMENTER_DRIVER_PROCESS_H

#include "instrumenter/toolchain/Words.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

struct Finished {
  int Status = 0; ///< As a shell gives it: 128 and up for a signal.
  std::string Output, Messages;
};

enum class Streams { Inherited, Captured };

/// Runs `Command` in `Directory`, with no shell. Fails only if it cannot be started.
llvm::Expected<Finished> runProcess(const Words &Command, llvm::StringRef Directory, Streams Kind);

/// The same in the current folder, with the options in an @file if the system needs that.
llvm::Expected<Finished> runLongLine(const Words &Command, Streams Kind);

llvm::Expected<int> statusOf(llvm::Expected<Finished> Done);

/// Splits as a shell would, and expands nothing.
Words splitWords(llvm::StringRef Line);
/// The reverse of splitWords.
std::string joinWords(const Words &Parts);

/// A folder for intermediate files, removed with this object.
class ScratchFolder {
public:
  ScratchFolder() = default;
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// A path that no other call returns, and that ends in "/Name".
  llvm::Expected<std::string> file(llvm::StringRef Name);

private:
  std::string Folder;
  unsigned Count = 0;
};

} // namespace ct

#endif
