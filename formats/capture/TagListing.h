// Tag listings: text with C or D and a hex value on each line, after an optional time, as a tag
// driver prints it or a logic analyser or spreadsheet saves it.
#ifndef CT_FORMATS_CAPTURE_TAGLISTING_H
#define CT_FORMATS_CAPTURE_TAGLISTING_H

#include "formats/capture/CaptureSink.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace ct {

/// Whether a line near the start of `Text` holds a tag, or is a listing's header.
bool looksLikeTagListing(llvm::StringRef Text);

/// Gives the listing to `Sink` as one run. A line that cannot be read is a warning; a listing
/// that could be read in two ways is an error, and then the sink gets nothing.
llvm::Error readTagListing(llvm::MemoryBuffer &Listing, CaptureSink &Sink);

} // namespace ct

#endif
