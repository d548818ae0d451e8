// Reads captures in the format of runtime/include/ct_wire.h, as binary files or in console logs.
#ifndef CT_FORMATS_CAPTURE_CAPTUREREADER_H
#define CT_FORMATS_CAPTURE_CAPTUREREADER_H

#include "formats/capture/CaptureSink.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace ct {

/// Whether `File` holds a frame anywhere, in binary or as text. A tag listing holds none.
bool holdsCapture(llvm::MemoryBuffer &File);

/// Delivers what is whole, and warns of what is not; fails if nothing is. Messages start with the
/// buffer's name. Open a file with RequiresNullTerminator = false, so that it is mapped: pages are
/// then given back as they are read.
llvm::Error readCapture(llvm::MemoryBuffer &File, CaptureSink &Sink);

} // namespace ct

#endif
