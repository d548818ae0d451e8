// The coverage of a project over some runs: the plain result that every report renders.
#ifndef CT_ANALYZER_COVERAGE_COVERAGE_H
#define CT_ANALYZER_COVERAGE_COVERAGE_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/input/Project.h"
#include <array>
#include <memory>

namespace ct {

enum class Metric : uint8_t { Function, Statement, Line, Decision, Condition, MCDC, Call };
constexpr std::array AllMetrics = {Metric::Function, Metric::Statement, Metric::Line,
                                   Metric::Decision, Metric::Condition, Metric::MCDC,
                                   Metric::Call};

enum class Status : uint8_t {
  Covered,
  Missed,
  Unmeasured, ///< It had no probe in these runs. Counts as not covered.
  Exempt      ///< Counts neither way.
};

struct Score {
  uint64_t Covered = 0;
  uint64_t Total = 0;      ///< Without what is exempt.
  uint64_t Unmeasured = 0; ///< Of Total.
  uint64_t Exempt = 0;
  /// Whether any of the code was instrumented for this metric. If not, show no figure.
  bool Applies = false;
  uint64_t Carried = 0; ///< Of Covered: only the captures of earlier builds show it.

  void add(Status State);
  Score &operator+=(const Score &Other);
};

struct Scores {
  std::array<Score, AllMetrics.size()> Of;
  Score &operator[](Metric M) { return Of[size_t(M)]; }
  const Score &operator[](Metric M) const { return Of[size_t(M)]; }
};

/// As options and JSON spell them: "mcdc", "covered", "changed", "switch".
llvm::StringRef nameOf(Metric M);
llvm::StringRef nameOf(Status S);
llvm::StringRef nameOf(SourceState S);
llvm::StringRef nameOf(DecisionKind Kind);

/// For a heading: "Functions", "MC/DC".
llvm::StringRef titleOf(Metric M);

Figures figureOf(Metric M);

/// Those that any of the code was instrumented for.
Figures measuredFigures(const Scores &Totals);

/// Such as "66.6%", rounded down; "-" if there is nothing to cover.
std::string percentOf(const Score &S);

struct Hits {
  uint64_t Count = 0;
  bool AtLeast = false; ///< Count is a lower bound, as from a flag.
  Status State = Status::Missed;
  bool Carried = false; ///< It is covered only by the captures of earlier builds.
};

struct Position {
  uint32_t Line = 0;
  uint32_t Column = 0;
  auto operator<=>(const Position &) const = default;
};

struct StatementCoverage {
  Position At;
  Hits Began;
};

/// A line on which a statement, a decision or a function starts.
struct LineCoverage {
  uint32_t Line = 0;
  Hits Ran;
  bool Partial = false;        ///< It ran, but a statement or outcome on it is not covered.
  std::vector<uint32_t> Tests; ///< That ran it, as indexes into Coverage::Tests.
};

struct OutcomeCoverage {
  std::string Label;
  uint32_t Line = 0;
  Hits Taken;
};

/// An evaluation that a test has yet to bring about.
struct TestVector {
  std::string Values; ///< For each condition 'T', 'F', or '-' if it is not evaluated.
  bool Result = false;
};

struct ConditionCoverage {
  Position At;
  std::string Text;
  Hits True, False;
  bool TrueShown = false, FalseShown = false; ///< The halves of Shown.
  bool Shown = false;                         ///< To affect the outcome independently.
  Status Independence = Status::Missed;
  std::vector<TestVector> Needed; ///< Together these would show it.
  bool Carried = false;           ///< It is shown only with the captures of earlier builds.
  std::string Note;               ///< Why no vector can show it, or what the vectors depend on.
};

struct DecisionCoverage {
  Position At;
  DecisionKind Kind = DecisionKind::If;
  std::string Text;
  std::vector<OutcomeCoverage> Outcomes;
  bool Evaluated = false;
  /// Whether it was instrumented for MC/DC. If not, only its conditions' places and texts count.
  bool AtMCDCLevel = false;
  std::vector<ConditionCoverage> Conditions;
};

struct CallCoverage {
  Position At;
  std::string Callee;
  Hits Made;
};

struct FunctionCoverage {
  std::string Name;
  std::string LinkageName; ///< Unique in its file, and free of commas.
  Position At;
  uint32_t EndLine = 0;
  Hits Entered;
  Scores Totals;
  std::vector<uint32_t> Tests;
};

/// A function that is not instrumented, or something that is not measured, and why.
struct Unprobed {
  Position At;
  std::string What;
  std::string Reason;
  bool WholeFunction = false;
  bool Exempt = false;
};

struct ExemptionCoverage {
  uint32_t FirstLine = 0, LastLine = 0;
  bool OnlyDecisions = false;
  std::string Reason;
  bool Ran = false; ///< Code in it ran or, if it is only for decisions, all their outcomes did.
  bool IsDeadCode = false; ///< It holds only what a constant rules out, and not all of its lines.
  std::string Id, Reviewer;
  std::string Condition, Outcome;  ///< The one that it is for, if it is not for all.
  std::string Origin;              ///< Such as "ct.yaml:12"; empty for a comment.
  std::string Decision;            ///< The one that it is for, if it names one.
  std::vector<std::string> Spared; ///< Functions that share its lines, and still count.
};

/// An exemption that is not to be trusted as it stands.
struct FlaggedExemption {
  enum Cause : uint8_t { CodeChanged, MatchesNothing, CodeRan };
  Cause Why = CodeRan;
  std::string Path;  ///< Of the code.
  uint32_t Line = 0; ///< 0 if it is not known.
  std::string Id, Reviewer, Reason, Origin;
};

/// As JSON spells it: "changed", "unmatched", "ran".
llvm::StringRef nameOf(FlaggedExemption::Cause Why);

struct LineRange {
  uint32_t First = 0, Last = 0;
};

/// Each list is in order of position, outer before nested.
struct FileCoverage {
  std::string Path; ///< Relative to the root. Twice in a report if two versions were built.
  SourceText Source;
  Scores Totals;
  std::vector<FunctionCoverage> Functions;
  std::vector<LineCoverage> Lines;
  std::vector<StatementCoverage> Statements;
  std::vector<DecisionCoverage> Decisions; ///< Switches too.
  std::vector<CallCoverage> Calls;
  std::vector<Unprobed> WithoutProbes;
  std::vector<ExemptionCoverage> Exemptions;
  std::vector<LineRange> NeverCompiled; ///< What #if removed in every configuration.
};

struct Provenance;

struct Coverage {
  std::string Root;
  bool UniqueCause = false;
  bool OnlyChangedLines = false;
  Scores Totals;
  std::vector<FileCoverage> Files;        ///< By path.
  std::vector<std::string> Tests;         ///< The names of the dumps, sorted.
  std::vector<std::string> UnitsNeverRun; ///< Sources of units that no capture holds.
  std::vector<std::string> Warnings;
  std::vector<Gap> Gaps;
  std::vector<FlaggedExemption> Flagged;
  /// Those in which an exemption could not be placed, as their text is no longer as it was built.
  std::set<std::string> UnreadFiles;
  bool CarriesOver = false;                   ///< It was asked for.
  std::shared_ptr<const Provenance> MadeFrom; ///< If the report's format has room for it.
};

} // namespace ct

#endif
