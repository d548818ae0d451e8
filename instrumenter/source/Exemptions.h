// Reads the comments that exempt lines from coverage.
#ifndef CT_INSTRUMENTER_SOURCE_EXEMPTIONS_H
#define CT_INSTRUMENTER_SOURCE_EXEMPTIONS_H

#include "formats/configuration/ExemptionMarker.h"
#include "formats/database/UnitRecord.h"
#include "formats/support/Diagnostic.h"
#include "instrumenter/source/OriginalFile.h"

namespace ct {

/// The exemptions in `File`, with Exemption::File left 0. A comment with a mistake
/// exempts nothing and draws a warning about `Path`. `Markers` are the project's own.
std::vector<Exemption> findExemptions(const OriginalFile &File, llvm::StringRef Path,
                                      llvm::ArrayRef<ExemptionMarker> Markers,
                                      std::vector<Diagnostic> &Warnings);

} // namespace ct

#endif
