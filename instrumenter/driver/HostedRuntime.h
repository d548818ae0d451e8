// The parts of the runtime that a link for Linux gets.
#ifndef CT_INSTRUMENTER_DRIVER_HOSTEDRUNTIME_H
#define CT_INSTRUMENTER_DRIVER_HOSTEDRUNTIME_H

#include "instrumenter/toolchain/CompilerCommand.h"
#include "instrumenter/toolchain/CompilerFacts.h"

namespace ct {

struct RuntimePart {
  llvm::StringRef Name;                 ///< Of an object or an archive.
  std::vector<llvm::StringRef> Sources; ///< Within runtime/.
  Words CompileFlags, LinkFlags;
};

/// In the order in which they are linked.
std::vector<RuntimePart> hostedParts(const CompilerCommand &Link, const CompilerFacts &Facts,
                                     bool TracksMemory);

/// The C library's wrappers, one in each part, for where the originals come from an archive: an
/// unused memalign would bring the C library's malloc in beside the program's.
std::vector<RuntimePart> separateWrappers();

/// What every part is compiled with, beside the link's options of the target.
Words hostedCompileFlags();

} // namespace ct

#endif
