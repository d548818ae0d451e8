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
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <map>

namespace ct {

/// What generated code may use.
enum class CompilerFamily : uint8_t {
  Gcc,
  Clang,
  TinyC,  ///< C89 and the section attribute.
  Unknown ///< C89 alone; needs a generated table of units.
};

/// The user's compiler, as set up for this unit.
struct CompilerFacts {
  /// Whether it has GCC's options and language extensions.
  bool isGnu() const { return Family == CompilerFamily::Gcc || Family == CompilerFamily::Clang; }
  CompilerFamily Family = CompilerFamily::Gcc;
  std::string Triple; ///< That Clang reads the text for; it decides the sizes of types.
  bool IsCxx = false;
  bool Hosted = true;     ///< The program runs under Linux, with the hosted runtime.
  bool BitBand = false;   ///< The counters lie in the first MiB of a Cortex-M's bit-banded SRAM.
  bool CodeInRam = false; ///< Switchable probes may be patched on a bare-metal target.
  /// Clang driver flags that change how the text is read: -std= (always), -fshort-enums, -mthumb...
  std::vector<std::string> ParseFlags;
  /// Vendor keywords, and what Clang reads in their place; empty for nothing.
  std::map<std::string, std::string> Keywords;
};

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
