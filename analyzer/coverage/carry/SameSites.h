// Pairs the sites of two builds of a function whose tokens are the same.
#ifndef CT_ANALYZER_COVERAGE_CARRY_SAMESITES_H
#define CT_ANALYZER_COVERAGE_CARRY_SAMESITES_H

#include "analyzer/coverage/CoverageCollector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ct {

/// A function as one unit holds it.
struct BuiltFunction {
  const PlanTallies *Plan = nullptr;
  const UnitRecord *Unit = nullptr; ///< The builds of one plan may differ in their tokens.
  size_t Index = 0;

  const Function &function() const { return Unit->Functions[Index]; }
  const SourceFile &file() const { return Unit->Files[function().At.File]; }
};

/// As far as both were measured. The same tokens may have other sites where a name means something
/// else, such as a constant with another value, or an operator that is now overloaded.
bool haveSameSites(const BuiltFunction &Old, const BuiltFunction &New);

/// Calls `Visit` with the tallies of each thing that both measure.
void pairTallies(const Function &Old, Function &New,
                 llvm::function_ref<void(TallyId Old, TallyId &New)> Visit);

/// False for the tally of code that its unit never emits.
inline bool canHappen(const Tally &T) { return T.Kind != Tally::Sum || !T.Terms.empty(); }

} // namespace ct

#endif
