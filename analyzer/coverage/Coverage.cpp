#include "analyzer/coverage/Coverage.h"

using namespace llvm;

namespace ct {

void Score::add(Status State) {
  bool IsExempt = State == Status::Exempt;
  *this += {State == Status::Covered, !IsExempt, State == Status::Unmeasured, IsExempt, true};
}

Score &Score::operator+=(const Score &Other) {
  Covered += Other.Covered;
  Total += Other.Total;
  Unmeasured += Other.Unmeasured;
  Exempt += Other.Exempt;
  Carried += Other.Carried;
  Applies |= Other.Applies;
  return *this;
}

StringRef nameOf(Metric M) {
  return std::array{
      "function", "statement", "line", "decision", "condition", "mcdc", "call"}[size_t(M)];
}

StringRef titleOf(Metric M) {
  return std::array{
      "Functions", "Statements", "Lines", "Decisions", "Conditions", "MC/DC", "Calls"}[size_t(M)];
}

Figures figureOf(Metric M) {
  return std::array{figure::Function,  figure::Statement, figure::Line, figure::Decision,
                    figure::Condition, figure::MCDC,      figure::Call}[size_t(M)];
}

Figures measuredFigures(const Scores &Totals) {
  Figures Measured = 0;
  for (Metric M : AllMetrics)
    Measured |= Totals[M].Applies ? figureOf(M) : 0;
  return Measured;
}

StringRef nameOf(Status S) {
  return std::array{"covered", "missed", "unmeasured", "exempt"}[size_t(S)];
}

StringRef nameOf(SourceState S) { return std::array{"current", "changed", "missing"}[size_t(S)]; }

StringRef nameOf(FlaggedExemption::Cause Why) {
  return std::array{"changed", "unmatched", "ran"}[Why];
}

StringRef nameOf(DecisionKind Kind) {
  return std::array{"if", "loop", "conditional", "expression", "switch"}[size_t(Kind)];
}

std::string percentOf(const Score &S) {
  if (!S.Total)
    return "-";
  uint64_t Tenths = S.Covered * 1000 / S.Total;
  return std::to_string(Tenths / 10) + "." + std::to_string(Tenths % 10) + "%";
}

} // namespace ct
