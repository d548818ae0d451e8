// Reads what follows a marker in a comment: "(id=J-4, outcome=true): why".
#ifndef CT_INSTRUMENTER_SOURCE_EXEMPTIONFIELDS_H
#define CT_INSTRUMENTER_SOURCE_EXEMPTIONFIELDS_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

/// `Rest` is the comment from the end of the marker on. The lines are left 0, and the reason may
/// be empty. An error goes on from the marker's name.
llvm::Expected<Exemption> readExemptionFields(llvm::StringRef Rest);

} // namespace ct

#endif
