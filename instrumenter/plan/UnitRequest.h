// What the driver asks of the stages for one unit.
#ifndef CT_INSTRUMENTER_PLAN_UNITREQUEST_H
#define CT_INSTRUMENTER_PLAN_UNITREQUEST_H

#include "formats/FunctionSettings.h"
#include "formats/WrapMap.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/ADT/StringRef.h"
#include <functional>

namespace ct {

struct UnitRequest {
  std::string Preprocessed;
  std::string Source;    ///< Relative to Root.
  std::string Root;      ///< The project's root, absolute.
  std::string Directory; ///< Where the compiler ran, for relative paths in line markers.
  CompilerFacts Compiler;
  /// The settings for a function, by its file (relative to Root) and its name.
  std::function<FunctionSettings(llvm::StringRef Path, llvm::StringRef Name)> SettingsFor;
  WrapMap Wrappers;
  std::vector<std::string> LeftOutMacros;
  bool CallCoverage = false;
  bool UniqueCause = false;   ///< Record every path of decisions up to UniqueCausePathLimit.
  std::string CounterSection; ///< Empty for the compiler's usual place.
  /// Give the descriptor the external name InstrumentedUnit::Descriptor instead of a section.
  bool UnitTable = false;
  unsigned Part = 1, Parts = 1; ///< Probe only this share of the functions.
  /// For --skip-covered: by PlanStamp, which tallies earlier runs have shown not to be zero.
  std::function<std::vector<bool>(uint64_t PlanStamp)> AlreadyCovered;
};

} // namespace ct

#endif
