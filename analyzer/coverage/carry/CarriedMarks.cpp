// Finds what is carried by comparing two results. With --linked-only, one may lack some functions.
#include "analyzer/coverage/carry/CarryOver.h"
#include "llvm/ADT/STLExtras.h"
#include <functional>

using namespace llvm;

namespace ct {
namespace {

/// Calls `Visit` with each of `All` and its twin in `Fresh`, or an empty one.
template <typename Item, typename KeyOf, typename Visitor>
void withTwins(std::vector<Item> &All, std::vector<Item> &Fresh, KeyOf Key, Visitor Visit) {
  std::multimap<std::decay_t<std::invoke_result_t<KeyOf, Item &>>, Item *> Twins;
  for (Item &Twin : Fresh)
    Twins.emplace(std::invoke(Key, Twin), &Twin);
  for (Item &One : All) {
    Item None;
    const auto Twin = Twins.lower_bound(std::invoke(Key, One));
    const bool HasTwin = Twin != Twins.end() && Twin->first == std::invoke(Key, One);
    Visit(One, HasTwin ? *Twins.extract(Twin).mapped() : None);
  }
}

bool isCarried(Status All, Status Fresh) {
  return All == Status::Covered && Fresh != Status::Covered;
}

void mark(Hits &All, const Hits &Fresh) { All.Carried = isCarried(All.State, Fresh.State); }

void mark(Scores &All, const Scores &Fresh) {
  for (const Metric M : AllMetrics)
    All[M].Carried = All[M].Covered - std::min(All[M].Covered, Fresh[M].Covered);
}

void markDecision(DecisionCoverage &All, DecisionCoverage &Fresh) {
  Fresh.Outcomes.resize(All.Outcomes.size());
  Fresh.Conditions.resize(All.Conditions.size());
  for (auto [Outcome, Twin] : zip(All.Outcomes, Fresh.Outcomes))
    mark(Outcome.Taken, Twin.Taken);
  for (auto [Condition, Twin] : zip(All.Conditions, Fresh.Conditions)) {
    mark(Condition.True, Twin.True);
    mark(Condition.False, Twin.False);
    Condition.Carried = isCarried(Condition.Independence, Twin.Independence);
  }
}

void markFile(FileCoverage &All, FileCoverage &Fresh) {
  mark(All.Totals, Fresh.Totals);
  withTwins(All.Functions, Fresh.Functions, &FunctionCoverage::At, [](auto &F, auto &Twin) {
    mark(F.Entered, Twin.Entered);
    mark(F.Totals, Twin.Totals);
  });
  withTwins(All.Lines, Fresh.Lines, &LineCoverage::Line,
            [](auto &Line, auto &Twin) { mark(Line.Ran, Twin.Ran); });
  withTwins(All.Statements, Fresh.Statements, &StatementCoverage::At,
            [](auto &S, auto &Twin) { mark(S.Began, Twin.Began); });
  withTwins(All.Calls, Fresh.Calls, &CallCoverage::At,
            [](auto &Call, auto &Twin) { mark(Call.Made, Twin.Made); });
  withTwins(All.Decisions, Fresh.Decisions, &DecisionCoverage::At, markDecision);
}

} // namespace

void markCarried(Coverage &All, Coverage Fresh) {
  mark(All.Totals, Fresh.Totals);
  withTwins(All.Files, Fresh.Files, &FileCoverage::Path, markFile);
}

} // namespace ct
