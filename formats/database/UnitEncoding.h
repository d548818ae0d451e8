// A unit's record as bytes.
#ifndef CT_FORMATS_DATABASE_UNITENCODING_H
#define CT_FORMATS_DATABASE_UNITENCODING_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

std::string encodeUnit(const UnitRecord &Unit);

/// In the result every file index, tally and counter slot is in range.
llvm::Expected<UnitRecord> decodeUnit(llvm::StringRef Bytes, llvm::StringRef Path);
llvm::Expected<UnitRecord> readUnit(llvm::StringRef Path);

} // namespace ct

#endif
