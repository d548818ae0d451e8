// A scheduler that goes tick by tick and keeps its own books, which the analyses must match.
#include "unittests/analyzer/KernelScript.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

namespace ct {
namespace {

/// What becomes of a mutex that is given while a task waits for it.
enum class Handover { WaiterRetries, KernelTakesForIt, WaiterTakesWhenItRuns };
using KernelStyle = std::tuple<unsigned /*Cores*/, Handover, bool /*Inherits*/>;

class Schedules : public KernelScript,
                  public testing::WithParamInterface<std::tuple<KernelStyle, unsigned>> {
protected:
  struct Job {
    uint64_t Released = 0, Own = 0, Blocked = 0;
  };
  struct Worker {
    char Name;
    unsigned Priority, Effective;
    std::string Program; ///< '.' works for a tick, 'x' takes a mutex and 'X' gives it.
    uint64_t Due;
    size_t Next = 0;
    bool Sleeps = true;
    char WaitsFor = 0;
    uint64_t WaitsSince = 0;
    std::optional<uint64_t> Woken, LastRelease;
    std::map<std::string, uint64_t> LostByChain; ///< In this wait.
    Job Current, Worst;
    Spread Ready, Responses, Periods, Inversions;
    std::map<uint32_t, uint64_t> TimeOnCore;
  };
  struct Mutex {
    Worker *Owner = nullptr, *Promised = nullptr;
  };

  unsigned upTo(unsigned Limit) { return Random() % Limit; }

  /// Mutexes nest in the order of the alphabet.
  std::string program(char First) {
    std::string Text(upTo(4), '.');
    for (char Lock = First; Lock <= 'z'; ++Lock)
      if (!upTo(2))
        Text += Lock + program(Lock + 1) + '.' + llvm::toUpper(Lock);
    return Text;
  }

  Worker *holderOf(char Lock) {
    return Mutexes[Lock].Owner ? Mutexes[Lock].Owner : Mutexes[Lock].Promised;
  }
  bool runs(const Worker *W) const { return llvm::is_contained(OnCore, W); }

  void passOnPriorities() {
    std::map<Worker *, unsigned> Needed;
    for (Worker &W : Workers)
      for (Worker *Next = &W; Next; Next = Next->WaitsFor ? holderOf(Next->WaitsFor) : nullptr)
        Needed[Next] = std::max(Needed[Next], W.Priority);
    for (Worker &W : Workers)
      if (Inherits && std::exchange(W.Effective, Needed[&W]) != W.Effective)
        Style == Handover::WaiterTakesWhenItRuns ? priority(W.Name, W.Effective)
                                                 : inherit(W.Name, W.Effective);
  }

  void dispatch() {
    std::vector<Worker *> Chosen;
    for (Worker &W : Workers)
      if (!W.Sleeps && !W.WaitsFor)
        Chosen.push_back(&W);
    llvm::stable_sort(Chosen, [](Worker *A, Worker *B) { return A->Effective > B->Effective; });
    Chosen.resize(std::min(Chosen.size(), OnCore.size()));
    for (auto [Core, W] : llvm::enumerate(OnCore))
      if (W && !llvm::is_contained(Chosen, W)) {
        core(Core);
        leave(std::exchange(W, nullptr)->Name);
      }
    for (Worker *W : Chosen) {
      if (runs(W))
        continue;
      const size_t Core = llvm::find(OnCore, nullptr) - OnCore.begin();
      OnCore[Core] = W;
      core(Core);
      enter(W->Name);
      if (W->Woken)
        W->Ready.add(Now - *std::exchange(W->Woken, std::nullopt));
    }
  }

  void unlock(Worker &Giver, char Lock) {
    give(Lock);
    Mutexes[Lock] = {};
    Worker *Next = nullptr;
    for (Worker &W : Workers)
      if (W.WaitsFor == Lock && (!Next || W.Effective > Next->Effective))
        Next = &W;
    if (!Next)
      return;
    (Style == Handover::WaiterRetries ? Mutexes[Lock].Promised : Mutexes[Lock].Owner) = Next;
    if (Style == Handover::KernelTakesForIt) {
      send(CT_TAG_OBJECT_TAKE_FOR, {uint64_t(Lock), uint64_t(Next->Name)});
      ++Next->Next;
    }
    ready(Next->Name);
    Next->WaitsFor = 0;
    Next->Woken = Now;
    WaitTimes[{Next->Name, Lock}].add(Now - Next->WaitsSince);
    ++Wakes[{Next->Name, Lock, Giver.Name}];
    for (const auto &[Chain, Ticks] : std::exchange(Next->LostByChain, {}))
      Next->Inversions.add(Ticks);
  }

  /// Does the task's next step, if that takes no time.
  bool step(Worker &W) {
    const char Step = W.Program[W.Next];
    if (Step == '.')
      return false;
    if (!Step) {
      sleep();
      W.Sleeps = true;
      W.Due = Now + 1 + upTo(60);
      if (!W.Responses.Count || Now - W.Current.Released > W.Responses.Max)
        W.Worst = W.Current;
      W.Responses.add(Now - W.Current.Released);
    } else if (llvm::isUpper(Step)) {
      unlock(W, llvm::toLower(Step));
      ++W.Next;
    } else if (Mutexes[Step].Owner && Mutexes[Step].Owner != &W) {
      wait(Step);
      W.WaitsFor = Step;
      W.WaitsSince = Now;
    } else {
      take(Step);
      Mutexes[Step] = {&W};
      ++W.Next;
    }
    passOnPriorities();
    return true;
  }

  void release(Worker &W) {
    core(0);
    interrupt(0, W.Name);
    if (W.LastRelease)
      W.Periods.add(Now - *W.LastRelease);
    W.Woken = W.LastRelease = Now;
    W.Current = {Now};
    W.Sleeps = false;
    W.Next = 0;
  }

  void bookInversion(Worker &W, const Worker *Interrupted) {
    std::string Chain;
    Worker *Holder = &W;
    while (Holder && Holder->WaitsFor) {
      Chain += Holder->WaitsFor;
      Holder = holderOf(Holder->WaitsFor);
      Chain += Holder ? Holder->Name : '-';
    }
    if (Holder && !runs(Holder) && llvm::any_of(OnCore, [&](const Worker *Other) {
          return Other != Interrupted && Other->Effective < W.Effective;
        }))
      ++W.LostByChain[Chain];
  }

  void tick() {
    for (bool Changed = true; Changed;) {
      dispatch();
      Changed = llvm::any_of(llvm::seq(OnCore.size()), [&](size_t Core) {
        core(Core);
        return OnCore[Core] && step(*OnCore[Core]);
      });
    }
    const size_t Hit = upTo(8 * OnCore.size());
    const Worker *Interrupted = Hit < OnCore.size() ? OnCore[Hit] : nullptr;
    for (Worker &W : Workers)
      if (W.WaitsFor) {
        ++W.Current.Blocked;
        bookInversion(W, Interrupted);
      }
    for (auto [Core, W] : llvm::enumerate(OnCore))
      if (W && W != Interrupted) {
        ++W->Next;
        ++W->Current.Own;
        ++W->TimeOnCore[Core];
      }
    if (!Interrupted)
      return pass(1);
    core(Hit);
    interrupt(1);
  }

  void simulate() {
    for (char Lock : {'x', 'y', 'z'})
      object(Lock);
    for (unsigned Index = 0, Count = 3 + 2 * OnCore.size(); Index < Count; ++Index) {
      // Every other task takes no mutex, and so can come between two that do.
      Workers.push_back({char('A' + Index), Index + 1, Index + 1,
                         program(Index % 2 ? '~' : 'x') + "...", 1 + upTo(20)});
      create(Workers.back().Name, Index + 1);
      enter(Workers.back().Name);
      sleep();
      leave(Workers.back().Name);
    }
    constexpr uint64_t LastRelease = 600;
    while (Now < LastRelease || !llvm::all_of(Workers, [](Worker &W) { return W.Sleeps; })) {
      for (Worker &W : Workers)
        if (W.Sleeps && W.Due <= Now && Now < LastRelease)
          release(W);
      tick();
    }
    finish();
  }

  std::mt19937 Random{std::get<unsigned>(GetParam())};
  const KernelStyle Kernel = std::get<KernelStyle>(GetParam());
  const Handover Style = std::get<Handover>(Kernel);
  const bool Inherits = std::get<bool>(Kernel);
  std::vector<Worker *> OnCore{std::get<unsigned>(Kernel), nullptr};
  std::vector<Worker> Workers;
  std::map<char, Mutex> Mutexes;
  std::map<std::string, Spread> WaitTimes; ///< By task and mutex.
  std::map<std::string, uint64_t> Wakes;   ///< By task, mutex and waker.
};

std::array<uint64_t, 4> figuresOf(const Spread &S) { return {S.Count, S.Min, S.Max, S.Sum}; }

TEST_P(Schedules, ComeBackExactly) {
  simulate();
  EXPECT_THAT(warnings(), testing::IsEmpty());

  std::map<std::string, uint64_t> FoundWakes;
  for (const WaitStats &Row : Waits.Waits) {
    if (Row.Object == NoObject)
      continue;
    const std::string Key = label(Row.Task) + objectName(Row.Object);
    EXPECT_EQ(figuresOf(Row.Times), figuresOf(WaitTimes[Key])) << Key;
    EXPECT_EQ(Row.Timeouts, 0U);
    for (const Waker &By : Row.Wakers)
      FoundWakes[Key + label(By.Task)] = By.Count;
  }
  EXPECT_EQ(FoundWakes, Wakes);

  std::map<char, std::pair<uint64_t, uint64_t>> Inverted;
  for (const WaitFinding &Found : Waits.Findings) {
    // The least urgent task may be left out for most of a run.
    if (Found.Kind == WaitFinding::Starvation && Found.When.length() > Now / 2)
      continue;
    ASSERT_EQ(Found.Kind, WaitFinding::PriorityInversion);
    EXPECT_FALSE(Inherits);
    auto &[Count, Worst] = Inverted[label(Found.Tasks.front())[0]];
    Count += Found.Count;
    Worst = std::max(Worst, Found.TimeLost);
  }

  for (const Worker &W : Workers) {
    SCOPED_TRACE(W.Name);
    EXPECT_EQ(Inverted[W.Name], std::pair(W.Inversions.Count, W.Inversions.Max));
    const ResponseStats &Timing = statsOf(W.Name).Timing;
    EXPECT_EQ(figuresOf(Timing.Ready), figuresOf(W.Ready));
    EXPECT_EQ(figuresOf(Timing.Responses), figuresOf(W.Responses));
    EXPECT_EQ(figuresOf(Timing.Periods), figuresOf(W.Periods));
    EXPECT_EQ(Timing.Worst->Begin.Time, W.Worst.Released);
    EXPECT_EQ(Timing.Worst->OwnTime, W.Worst.Own);
    uint64_t Blocked = 0;
    for (const TimeBlocked &Lock : Timing.Worst->Locks)
      Blocked += Lock.Time;
    EXPECT_EQ(Blocked, W.Worst.Blocked);
    std::map<uint32_t, uint64_t> TimeOnCore;
    for (const CoreTime &On : statsOf(W.Name).Cores)
      if (On.RunTime)
        TimeOnCore[On.Core] = On.RunTime;
    EXPECT_EQ(TimeOnCore, W.TimeOnCore);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Seeded, Schedules,
    testing::Combine(testing::Combine(testing::Values(1U, 2U),
                                      testing::Values(Handover::WaiterRetries,
                                                      Handover::KernelTakesForIt,
                                                      Handover::WaiterTakesWhenItRuns),
                                      testing::Bool()),
                     testing::Range(0U, 10U)));

} // namespace
} // namespace ct
