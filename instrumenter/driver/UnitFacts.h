// Gathers what reports say of a build: its provenance, and the lines that it did not compile.
#ifndef CT_INSTRUMENTER_DRIVER_UNITFACTS_H
#define CT_INSTRUMENTER_DRIVER_UNITFACTS_H

#include "formats/database/BuildFacts.h"
#include "instrumenter/driver/UnitSteps.h"

namespace ct {

/// `Preprocessed` is empty if the source could not be preprocessed.
BuildFacts gatherFacts(const UnitSteps &Steps, llvm::StringRef Preprocessed);

/// Stores the record as DatabaseWriter::store does, and the facts with it.
llvm::Error storeBuild(DatabaseWriter &Database, UnitRecord &Record, llvm::StringRef Output,
                       const BuildFacts &Facts);

} // namespace ct

#endif
