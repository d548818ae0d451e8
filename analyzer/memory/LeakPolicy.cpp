#include "analyzer/memory/LeakPolicy.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

std::optional<size_t> LeakPolicy::ruleFor(const Site &Where, const Context &Task) const {
  const auto Holds = [](const auto &List, auto Fits) { return List.empty() || any_of(List, Fits); };
  const auto HasLine = [&](auto Lines) {
    return Lines.first <= Where.Line && Where.Line <= Lines.second;
  };
  const auto IsAllocator = [&](const std::string &Name) { return matchesName(Name, Where.What); };
  const auto IsTask = [&](StringRef Name) { return NamePattern(Name).matches(Task); };
  for (size_t Index = Accepted.size(); Index--;) {
    const AcceptedLeakRule &Rule = Accepted[Index];
    const bool InFile =
        Rule.Where.Paths.empty() ||
        (!Where.File.empty() && Rule.Where.holdsFile({absolutePath(Where.File, Root)}));
    if (InFile && Rule.Where.holdsFunction(Where.Function) && Holds(Rule.Lines, HasLine) &&
        Holds(Rule.Allocators, IsAllocator) && Holds(Rule.Tasks, IsTask))
      return Index;
  }
  return std::nullopt;
}

Expected<std::vector<Gap>> settleLeaks(MemoryResult &Memory, const Recording &Events,
                                       const FileChoice &Files) {
  std::vector<Gap> Gaps;
  if (const std::optional<BaselineUse> &Baseline = Memory.Baseline) {
    if (!Baseline->Problem.empty())
      return createStringError("--baseline " + Baseline->Name + ": " + Baseline->Problem);
    if (Baseline->RunsWithout)
      Gaps.push_back({Gap::Remark, figure::Memory, "", 0, plural(Baseline->RunsWithout, "run"),
                      "the baseline never came there, so every block that was left is a leak"});
    if (Baseline->MayBeLate)
      Gaps.push_back({Gap::Uncertain, figure::Memory, "", 0, "the baseline",
                      "events were lost before its mark, and may have held an earlier one"});
  }
  for (const LeakAllowance &Entry : Memory.Allowances)
    if (!Entry.Blocks)
      Gaps.push_back({Gap::Remark, figure::Memory, Entry.File, Entry.Line,
                      "an entry of accepted-leaks", "it matches no leak"});
  erase_if(Memory.Growing, [&](const Growth &G) {
    const std::string &File = Events.Sites[G.Site].File;
    return !File.empty() && !Files.takes(File);
  });
  return Gaps;
}

} // namespace ct
