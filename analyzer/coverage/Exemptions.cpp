#include "analyzer/coverage/Exemptions.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace ct {

void FileExemptions::extend(Ranges &Lines, const Exemption &E) {
  if (!Lines.empty() && E.FirstLine <= Lines.back().second)
    Lines.back().second = std::max(Lines.back().second, E.LastLine);
  else
    Lines.emplace_back(E.FirstLine, E.LastLine);
}

bool FileExemptions::covers(const Ranges &Lines, uint32_t Line) {
  auto Range = partition_point(Lines, [Line](const auto &R) { return R.second < Line; });
  return Range != Lines.end() && Range->first <= Line;
}

void FileExemptions::add(const Exemption &E) {
  All.push_back({E.FirstLine, E.LastLine, E.OnlyDecisions, E.Reason});
  extend(Decisions, E);
  if (!E.OnlyDecisions)
    extend(Code, E);
}

void FileExemptions::noteDead(uint32_t Line, const Skip &Constant) {
  const std::string Reason = "'" + Constant.What + "' is " + Constant.Reason;
  ExemptionCoverage &E = Dead.try_emplace({Constant.At.Line, Constant.At.Column, Reason},
                                          ExemptionCoverage{Line, Line, false, Reason, false, true})
                             .first->second;
  E.FirstLine = std::min(E.FirstLine, Line);
  E.LastLine = std::max(E.LastLine, Line);
}

std::vector<ExemptionCoverage> FileExemptions::result() const {
  std::vector<ExemptionCoverage> Result = All;
  for (ExemptionCoverage &E : Result) {
    auto Holds = [&E](const std::set<uint32_t> &Lines) {
      auto First = Lines.lower_bound(E.FirstLine);
      return First != Lines.end() && *First <= E.LastLine;
    };
    // An exempt decision is expected to run, and to go one way only.
    E.Ran = E.OnlyDecisions ? Holds(OutcomeLines[true]) && !Holds(OutcomeLines[false])
                            : Holds(LinesRun) || Holds(OutcomeLines[true]);
  }
  append_range(Result, make_second_range(Dead));
  stable_sort(Result, [](const auto &A, const auto &B) { return A.FirstLine < B.FirstLine; });
  return Result;
}

} // namespace ct
