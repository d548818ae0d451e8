// What finding the sites hands to the stage that writes probes.
#ifndef CT_INSTRUMENTER_PLAN_UNITPLAN_H
#define CT_INSTRUMENTER_PLAN_UNITPLAN_H

#include "formats/support/Diagnostic.h"
#include "instrumenter/plan/CountGraph.h"
#include "instrumenter/plan/UnitRequest.h"

namespace ct {

/// What Clang found out about the target and the language.
struct TargetFacts {
  unsigned PointerBytes = 0, IntBytes = 0, LongBytes = 0;
  unsigned CxxStandard = 0; ///< 3, 11, 14, 17 or 20; 0 for C.
};

struct UnitPlan {
  /// Turns Functions into Record.Functions.
  void resolve() { Counts.resolve(std::exchange(Functions, {}), Record, Edits); }

  UnitRecord Record;
  std::vector<PlannedFunction> Functions;
  CountGraph Counts;
  std::vector<Edit> Edits;
  std::vector<CallEvents> Calls; ///< For each function.
  TargetFacts Target;
  bool TracksNew = false;  ///< Some edit needs the C++ wrappers.
  bool Folds = false;      ///< Some function has Surroundings::MustFold.
  bool FoldsEarly = false; ///< The same for Surroundings::FoldedEarly.
  std::vector<Diagnostic> Warnings;
  std::vector<uint32_t> Failures;
  std::vector<std::string> WrappersUsed;
  unsigned Variables = 0; ///< How many locals the edits declare; each has its number.
};

} // namespace ct

#endif
