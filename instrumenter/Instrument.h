// The instrumenter proper: one unit's preprocessed text in, its sites and new text out.
//
//   text -> parse -> find sites and plan probes -> UnitRecord + edits -> render
//
// The driver runs the user's compiler before and after, and gives out tag ranges in between.
#ifndef CT_INSTRUMENTER_INSTRUMENT_H
#define CT_INSTRUMENTER_INSTRUMENT_H

#include "formats/FunctionSettings.h"
#include "formats/UnitRecord.h"
#include "formats/WrapMap.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <map>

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

struct InstrumentedUnit {
  UnitRecord Record; ///< Stamped. FirstTag and ErrorNames are left to the caller.
  std::string Descriptor;
  /// Each as "file:line:column: text". A function left as it was draws one.
  std::vector<std::string> Warnings;
  /// The functions of Record that should have been instrumented and are not.
  std::vector<uint32_t> Failures;
  std::vector<std::string> WrappersUsed; ///< WrapEntry::Function of each entry that matched.
  /// The new text, once the unit has its range of tags. It is preprocessed, with line markers.
  std::function<std::string(uint32_t FirstTag)> Render;
};

/// Fails if a wrapper does not fit a call, or if the unit is past a limit. Safe to call from
/// several threads; it brings its own stack.
llvm::Expected<InstrumentedUnit> instrumentUnit(UnitRequest Request);

} // namespace ct

#endif
