// Writes a binary capture on the host.
#ifndef CT_FORMATS_CAPTURE_CAPTUREWRITER_H
#define CT_FORMATS_CAPTURE_CAPTUREWRITER_H

#include "formats/capture/CaptureSink.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>

namespace ct {

/// A sink that writes all it is given, warnings too, so that readCapture delivers the same again.
/// Everything must come between beginRun and endRun, and a unit before its counters.
std::unique_ptr<CaptureSink> createCaptureWriter(llvm::raw_ostream &Out);

} // namespace ct

#endif
