// The one account of what a report leaves out. Analyses add to it; formats and gates only read it.
#ifndef CT_ANALYZER_GAPS_GAP_H
#define CT_ANALYZER_GAPS_GAP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace ct {

/// A set of the things that reports measure.
using Figures = uint16_t;

namespace figure {
constexpr Figures Function = 1, Statement = 2, Line = 4, Decision = 8, Condition = 16, MCDC = 32,
                  Call = 64, Memory = 128, Tasks = 256, Profile = 512;
constexpr Figures InsideFunctions = Statement | Line | Decision | Condition | MCDC | Call;
constexpr Figures Coverage = Function | InsideFunctions;
constexpr Figures Events = Memory | Tasks | Profile;
} // namespace figure

struct Gap {
  enum Class : uint8_t {
    SourceWithoutProbes,
    StaleSource,
    UnknownSource,
    LostEvents,
    DamagedData,
    EventWarning,
    Uncertain,
    NotChecked,
    InDoubt,
    NotInstrumented,
    NotMeasured,
    StaleUnit,
    ChangedSource,
    EarlierBuild,
    ProbesLeftOut,
    LowerLevel,
    Excluded,
    NotLinked,
    Exemption,
    FlaggedExemption,
    Carried,
    NotCarried,
    NeverCompiled,
    DeadCode,
    UnitNeverRun,
    NotInFormat,
    Remark
  };
  Class Kind = Remark;
  Figures Affects = 0; ///< That it could have changed.
  std::string File;    ///< Empty if it is of the whole report.
  uint32_t Line = 0;
  std::string What; ///< May be empty.
  std::string Reason;
  uint64_t Count = 1;             ///< Of its kind's noun.
  bool IsExempt = false;          ///< The user has accepted this one, whatever its kind.
  std::vector<std::string> Names; ///< Of the functions that it stands for, or of the first few.
  std::optional<uint64_t> Time;   ///< In ticks.
};

struct GapKind {
  enum Weight : uint8_t {
    Harmless,   ///< The figures are whole all the same.
    AskedFor,   ///< By an option, a rule or a comment.
    Unasked,    ///< Fails --fail-on-gap.
    WholeSource ///< Fails every gate too.
  };
  Gap::Class Kind;
  llvm::StringLiteral Name; ///< As JSON spells it.
  Weight Weighs;
  llvm::StringLiteral Noun, Rest; ///< "function" and " not instrumented".
  llvm::StringLiteral Title, Meaning;
};

/// In the order in which reports list them.
llvm::ArrayRef<GapKind> gapKinds();
const GapKind &kindOf(const Gap &G);
GapKind::Weight weightOf(const Gap &G);

/// Those that could have changed one of `Shown`.
std::vector<Gap> gapsAffecting(llvm::ArrayRef<Gap> Gaps, Figures Shown);

/// Sorts by kind and place, and makes one of those that say the same.
void putInOrder(std::vector<Gap> &Gaps);

} // namespace ct

#endif
