// The one wording of findings, for every format.
#include "analyzer/tasks/SpanOutput.h"
#include "analyzer/text/Table.h"
#include "analyzer/waits/WaitResult.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

StringRef kindName(WaitFinding::Class Kind) {
  static constexpr StringLiteral Names[] = {"deadlock", "priority-inversion", "starvation",
                                            "lock-order"};
  return Names[Kind];
}

namespace {

class FindingWords {
public:
  FindingWords(const WaitFinding &Found, const Recording &Events) : Found(Found), Events(Events) {}

  std::vector<std::string> lines() && {
    switch (Found.Kind) {
    case WaitFinding::Deadlock:
      deadlock();
      break;
    case WaitFinding::PriorityInversion:
      inversion();
      break;
    case WaitFinding::Starvation:
      starvation();
      break;
    case WaitFinding::LockOrder:
      lockOrder();
    }
    if (Found.Count > 1)
      Lines.push_back(Found.Kind == WaitFinding::LockOrder
                          ? "These tasks close the cycle in " + plural(Found.Count, "way") + "."
                          : "It happened " + plural(Found.Count, "time") + "; this is the worst.");
    if (!Found.Certain)
      Lines.emplace_back("Events were lost, so this is not certain.");
    return std::move(Lines);
  }

private:
  std::string who(ContextId Id) const { return Events.Contexts[Id].title(Found.momentOfTask(Id)); }
  std::string what(ObjectId Id) const { return Events.Objects[Id].title(Found.momentOfObject(Id)); }
  std::string when(const Moment &At) const { return " (" + Events.formatMoment(At) + ")"; }
  std::string length(uint64_t Ticks, StringRef Before = " for ") const {
    return Events.Timed ? Before.str() + lengthInWords(Ticks, Events) : "";
  }
  template <typename Namer> static std::string listOf(ArrayRef<uint32_t> Ids, Namer Name) {
    std::string Text;
    for (auto [Index, Id] : enumerate(Ids))
      Text += (!Index ? "" : Index + 1 == Ids.size() ? " and " : ", ") + Name(Id);
    return Text;
  }

  void headline(StringRef Kind, const std::string &Rest) {
    Lines.push_back((Found.Certain ? Kind.str() : "Possible " + Kind.lower()) + ": " + Rest);
  }
  void sentence(std::string Text) {
    if (StringRef(Text).starts_with("task ") || StringRef(Text).starts_with("thread "))
      Text.front() = 'T';
    Lines.push_back(Text + ".");
  }

  void waitsAndHolders() {
    for (const LockStep &Step : Found.Steps) {
      sentence(who(Step.Task) + " waited for " + what(Step.Wanted) + atSite(Step.WantedAt, Events) +
               when(Step.WantedSince));
      sentence(who(Step.Holder) + " had taken it" + atSite(Step.HeldAt, Events) +
               when(Step.HeldSince));
    }
  }

  void othersThatRan() {
    constexpr size_t MostNamed = 5;
    for (const TimeTaken &Other : ArrayRef(Found.RanInstead).take_front(MostNamed))
      sentence(who(Other.By) + " ran instead" + length(Other.Time) + mostlyIn(Other, Events));
    if (Found.RanInstead.size() > MostNamed)
      sentence("So did " + plural(Found.RanInstead.size() - MostNamed, "other"));
  }

  void inversion() {
    const LockStep &First = Found.Steps.front();
    headline("Priority inversion",
             who(First.Task) + " waited" + length(Found.When.length(), " ") + " for " +
                 what(First.Wanted) + ", while less urgent tasks kept " +
                 who(Found.Steps.back().Holder) + " from running" + length(Found.TimeLost));
    waitsAndHolders();
    othersThatRan();
    if (Found.StillOpen)
      sentence("The wait was not over when the run ended");
  }

  void deadlock() {
    headline("Deadlock", Found.Steps.size() == 1
                             ? who(Found.Tasks.front()) + " waits for " +
                                   what(Found.Objects.front()) + ", which it holds itself"
                             : listOf(Found.Tasks, [&](ContextId Id) { return who(Id); }) +
                                   " wait for each other");
    waitsAndHolders();
    const std::string After = length(Found.When.length(), " after ");
    if (Found.StillOpen)
      sentence("It lasted until the run ended");
    else if (Found.BrokenByTimeout)
      sentence("A timeout of " + who(*Found.BrokenBy) + " broke it" + After);
    else if (Found.BrokenBy)
      sentence("The wait of " + who(*Found.BrokenBy) + " ended" + After + ", which broke it");
  }

  void starvation() {
    headline("Starvation",
             who(Found.Tasks.front()) + " was ready and did not run" + length(Found.When.length()));
    sentence("It was ready from " + Events.formatMoment(Found.When.Begin) + " until " +
             (Found.StillOpen ? "the run ended" : Events.formatMoment(Found.When.End)));
    othersThatRan();
  }

  void lockOrder() {
    headline("Lock order", listOf(Found.Objects, [&](ObjectId Id) { return what(Id); }) +
                               (Found.Steps.size() == 2 ? " are taken in opposite orders"
                                                        : " are taken in a cycle") +
                               ", which can deadlock");
    for (const LockStep &Step : Found.Steps)
      sentence(who(Step.Task) + " took " + what(Step.Held) + atSite(Step.HeldAt, Events) +
               ", and then asked for " + what(Step.Wanted) + atSite(Step.WantedAt, Events) +
               when(Step.WantedSince));
  }

  const WaitFinding &Found;
  const Recording &Events;
  std::vector<std::string> Lines;
};

} // namespace

std::vector<std::string> explain(const WaitFinding &Finding, const Recording &Events) {
  return FindingWords(Finding, Events).lines();
}

} // namespace ct
