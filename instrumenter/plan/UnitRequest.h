// What the driver asks of the stages for one unit.
#ifndef CT_INSTRUMENTER_PLAN_UNITREQUEST_H
#define CT_INSTRUMENTER_PLAN_UNITREQUEST_H

#include "formats/configuration/ExemptionMarker.h"
#include "formats/configuration/FunctionSettings.h"
#include "formats/configuration/WrapMap.h"
#include "formats/database/PartPlan.h"
#include "instrumenter/source/ProjectFiles.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/ADT/StringRef.h"
#include <functional>

namespace ct {

struct UnitRequest {
  std::string Preprocessed;
  std::string Source; ///< Relative to the root.
  ProjectFiles Files;
  CompilerFacts Compiler;
  /// The settings for a function, by its file and its name.
  std::function<FunctionSettings(const FileNames &, llvm::StringRef Name)> SettingsFor;
  WrapMap Wrappers, BlockingCalls;
  std::vector<std::string> LeftOutMacros;
  std::vector<ExemptionMarker> Markers;
  std::string TicksClock; ///< The function that is to call ct_clock_tick first.
  bool CallCoverage = false;
  bool UniqueCause = false;   ///< Record every path of decisions up to UniqueCausePathLimit.
  std::string CounterSection; ///< Empty for the compiler's usual place.
  bool SplitCounters = true;  ///< If not, they are one variable with a descriptor in flash.
  /// Give the descriptor the external name InstrumentedUnit::Descriptor instead of a section.
  bool UnitTable = false;
  unsigned Part = 1, Parts = 1;      ///< Probe only this share of the functions.
  const PartPlan *Planned = nullptr; ///< Settles the share of those that it knows.
  /// For --skip-covered: by PlanStamp, which tallies earlier runs have shown not to be zero.
  std::function<std::vector<bool>(uint64_t PlanStamp)> AlreadyCovered;
};

} // namespace ct

#endif
