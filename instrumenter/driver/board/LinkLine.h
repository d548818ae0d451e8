// A command that links, by a compiler's driver or by the linker itself.
#ifndef CT_INSTRUMENTER_DRIVER_BOARD_LINKLINE_H
#define CT_INSTRUMENTER_DRIVER_BOARD_LINKLINE_H

#include "instrumenter/toolchain/Words.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

struct LinkLine {
  Words Command; ///< As it is to be run.
  bool IsDriver = true;
  bool MakesProgram = true; ///< And not a library or a larger object.
  std::string Output = "a.out";
  Words Files;     ///< The objects and archives, as far as they can be found.
  Words Libraries; ///< The words that name archives, in their order.

  /// `Start` is the index of the first argument. It reads @files.
  static llvm::Expected<LinkLine> parse(Words Command, size_t Start, bool IsDriver);

  /// The command with `Objects` and `Archives` last. Those may need what the user's libraries hold:
  /// a program that calls only the wrapper has not taken malloc from its archive.
  Words with(const Words &Objects, const Words &Archives) const;
};

/// Whether this is GNU ld, gold or lld, by its name.
bool isLinker(llvm::StringRef Program);

} // namespace ct

#endif
