#include "analyzer/stacks/StackAnalysis.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

void StackAnalysis::endLife(ContextId Task) {
  auto Life = Living.extract(Task);
  if (!Life)
    return;
  if (Life.mapped().Mark && Life.mapped().Size)
    Measured.insert(Task);
  auto Rank = [](const StackUse &Use) {
    return std::tuple(Use.share(), Use.Mark.has_value(), Use.used());
  };
  if (auto [Best, IsFirst] = Fullest.try_emplace(Task);
      IsFirst || Rank(Life.mapped()) > Rank(Best->second))
    Best->second = std::move(Life.mapped());
}

void StackAnalysis::event(const Event &E) {
  switch (E.Kind) {
  case Event::TaskEnter:
    Ran.insert(E.Task);
    break;
  case Event::TaskDelete:
    endLife(E.Task);
    break;
  case Event::TaskStack:
    if (auto Old = Living.find(E.Task);
        Old != Living.end() && (Old->second.Lowest != E.Pointer || Old->second.Size != E.Size))
      endLife(E.Task);
    Living.try_emplace(E.Task, StackUse{E.Task, E.Pointer, E.Size});
    break;
  case Event::StackUsed: {
    StackUse &Use = Living.try_emplace(E.Task, StackUse{E.Task}).first->second;
    Use.Mark = std::max(Use.Mark.value_or(0), E.Size);
    break;
  }
  case Event::StackPointer:
    Pointers[E.Task] = E.Pointer;
    break;
  case Event::Lost:
  case Event::Damage:
    Pointers.clear();
    break;
  default:
    break;
  }
}

void StackAnalysis::callBegan(ContextId Task, CallPathId Path, uint32_t) {
  if (Pointers.empty())
    return;
  const auto Pointer = Pointers.extract(Task);
  if (!Pointer)
    return;
  // An interrupt may run on the stack of the task below it.
  StackUse *Inner = nullptr;
  for (StackUse &Use : make_second_range(Living))
    if (Pointer.mapped() - Use.Lowest < Use.Size && (!Inner || Use.Size < Inner->Size))
      Inner = &Use;
  if (!Inner)
    return;
  Inner->CallBytes = Inner->Lowest + Inner->Size - Pointer.mapped();
  Inner->Chain = Reader.calls().chain(Path, Reader.recording());
  Inner->ChainAt = Reader.now();
}

void StackAnalysis::taskReplaced(ContextId Task) {
  endLife(Task);
  if (const bool IsMeasured = Measured.erase(Task); Ran.erase(Task) && !IsMeasured)
    Unmeasured.insert(Task);
}

void StackAnalysis::endRun() {
  Pointers.clear();
  while (!Living.empty())
    endLife(Living.begin()->first);
}

StackResult StackAnalysis::finish() {
  StackResult Result;
  append_range(Result.Stacks, make_second_range(Fullest));
  stable_sort(Result.Stacks,
              [](const StackUse &A, const StackUse &B) { return A.share() > B.share(); });
  for (ContextId Task : Ran)
    if (!Measured.contains(Task))
      Unmeasured.insert(Task);
  for (ContextId Task : Unmeasured)
    if (const auto Best = Fullest.find(Task); Best == Fullest.end())
      Result.Unknown.push_back(Task);
    else if (Best->second.Mark && Best->second.Size)
      Result.PartlyMeasured.push_back(Task);
  return Result;
}

std::vector<Gap> gapsOf(const StackResult &Result, const Recording &Events) {
  std::vector<Gap> Gaps;
  auto Add = [&](ContextId Task, StringRef Reason) {
    Gaps.push_back({.Kind = Gap::NotMeasured,
                    .Affects = figure::Tasks,
                    .What = "the stack of " + Events.Contexts[Task].title(),
                    .Reason = Reason.str()});
  };
  // A build that did not ask for stacks lacks nothing.
  if (Result.Stacks.empty())
    return Gaps;
  for (ContextId Task : Result.Unknown)
    Add(Task, "the capture does not say where it lies");
  for (ContextId Task : Result.PartlyMeasured)
    Add(Task, "some of these tasks have no mark");
  std::vector<std::string> Unmarked;
  for (const StackUse &Use : Result.Stacks)
    if (!Use.Mark)
      Unmarked.push_back(Events.Contexts[Use.Task].title());
    else if (!Use.Size)
      Add(Use.Task, "the capture does not say how large it is");
  if (!Unmarked.empty())
    Gaps.push_back({.Kind = Gap::NotMeasured,
                    .Affects = figure::Tasks,
                    .What = "the stack of " + join(Unmarked, ", "),
                    .Reason =
                        "there is no mark: raise CT_STACKS if there are more stacks than that; "
                        "else the kernel does not paint, or no dump was made with --waits",
                    .Count = Unmarked.size()});
  return Gaps;
}

} // namespace ct
