// Keeps the options of a link, for the provenance of reports.
#ifndef CT_INSTRUMENTER_DRIVER_LINKOPTIONS_H
#define CT_INSTRUMENTER_DRIVER_LINKOPTIONS_H

#include "instrumenter/driver/Setup.h"
#include "instrumenter/driver/board/LinkLine.h"
#include "instrumenter/toolchain/CompilerCommand.h"
#include "llvm/Support/FileSystem.h"
#include <optional>
#include <tuple>

namespace ct {

/// Nothing if there is no file. A command that leaves its program's version as it was, as one with
/// -Wl,--version does, has linked nothing.
using FileVersion =
    std::optional<std::tuple<llvm::sys::fs::UniqueID, llvm::sys::TimePoint<>, uint64_t>>;
FileVersion versionOfFile(llvm::StringRef Path);

// Call these once the link has succeeded. The program is whole, so a failure is only a warning.

void keepLinkOptions(const Setup &With, const CompilerCommand &Driver, bool IsCxx);
void keepLinkOptions(const Setup &With, const LinkLine &OfLinker);

} // namespace ct

#endif
