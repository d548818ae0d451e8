// The numbers that a GDB server gives to the target's registers.
#ifndef CT_ANALYZER_PROBE_TARGETDESCRIPTION_H
#define CT_ANALYZER_PROBE_TARGETDESCRIPTION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace ct {

using DescriptionFiles = llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef Name)>;

/// Reads target.xml and what it includes. Names are in lower case.
llvm::Expected<llvm::StringMap<unsigned>> readRegisterNumbers(DescriptionFiles Files);

} // namespace ct

#endif
