#include "analyzer/memory/Findings.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

/// A recursive parser can leak along more paths than anyone reads.
constexpr size_t MostChainsOfALeak = 100;

StringRef kindName(MemoryError::Class Kind) {
  static constexpr StringLiteral Names[] = {"double-free", "invalid-free", "mismatched-free",
                                            "out-of-memory", "failed-free"};
  return Names[Kind];
}

std::string explain(DoubtSet Doubts) {
  static constexpr std::pair<Doubt, StringLiteral> Reasons[] = {
      {LostEventsDoubt, "lost events could explain it"},
      {UnseenEndDoubt, "the capture does not show the program's end"},
      {PlacementDoubt, "this form of new may need no delete"},
      {UnseenNewDoubt, "code that was not instrumented may have allocated it again"}};
  std::vector<StringRef> Parts;
  for (const auto &[Which, Text] : Reasons)
    if (Doubts & Which)
      Parts.push_back(Text);
  return join(Parts, "; ");
}

/// Such as "by malloc at app.c:12 in task uart_rx".
static std::string byWhom(const MemoryAct &Act, const Recording &Events) {
  const Site &Where = Events.Sites[Act.Site];
  std::string Text = Where.What.empty() ? "" : "by " + Where.What + " ";
  Text += Act.Site == ForeignSite ? "by code that was not instrumented" : "at " + Where.place();
  return Act.Task == NoTask ? Text : Text + " in " + Events.Contexts[Act.Task].title();
}

static std::string explain(const MemoryError &E, const Recording &Events) {
  const Site &Where = Events.Sites[E.Act.Site];
  std::string Call = Where.What.empty() ? "the call" : Where.What;
  if (Where.Use == MemorySite::AddressTaken)
    Call += ", called through a pointer taken here,";
  std::string TheBlock = "a block from before the fork";
  if (E.Allocated)
    TheBlock =
        "a block of " + plural(E.Size, "byte") + " allocated " + byWhom(*E.Allocated, Events);
  std::string Code;
  if (E.Code)
    Code = E.CodeName.empty() ? "error " + std::to_string(*E.Code) : E.CodeName;
  std::string Given = Call + " is given " + hex(E.Pointer);

  switch (E.Kind) {
  case MemoryError::DoubleFree:
    return Given + ", " + TheBlock + " and already freed " + byWhom(*E.FirstFreed, Events);
  case MemoryError::InvalidFree:
    return Given + (E.Allocated ? ", which is inside " + TheBlock : ", which is not on the heap");
  case MemoryError::MismatchedFree:
    return Given + ", " + TheBlock + ", which it may not free";
  case MemoryError::OutOfMemory:
    return Call + " could not allocate " + plural(E.Size, "byte") + (E.Code ? ": " + Code : "");
  case MemoryError::FailedFree:
    return Given + (E.Allocated ? ", " + TheBlock : "") + ", and refuses it: " + Code;
  }
  llvm_unreachable("every kind is explained above");
}

CallChain Findings::chainTo(SiteId Where, BacktraceId Backtrace, CallPathId Path) const {
  const Recording &Events = Reader.recording();
  if (Backtrace != NoBacktrace)
    return Events.Backtraces[Backtrace];
  CallChain Chain = Reader.calls().chain(Path, Events);
  const Site &Call = Events.Sites[Where];
  if (!Chain.empty() && Chain.front().Function == Call.Function &&
      Call.Use != MemorySite::AddressTaken)
    Chain.front() = {0, Call.Function, Call.File, Call.Line};
  return Chain;
}

Findings::Findings(const EventReader &Reader, LeakPolicy Given)
    : Reader(Reader), Policy(std::move(Given)) {
  for (const AcceptedLeakRule &Rule : Policy.Accepted)
    Allowances.push_back({relativePath(realPath(Rule.Written.Path), realPath(Policy.Root)),
                          Rule.Written.Line, Rule.Reason, Rule.MostBytes, Rule.MostBlocks});
}

void Findings::Group::add(const Group &Other) {
  if (!Origin.Blocks || Other.FirstSerial < FirstSerial) {
    FirstSerial = Other.FirstSerial;
    Origin.At = Other.Origin.At;
    Origin.Pointer = Other.Origin.Pointer;
  }
  Origin.Blocks += Other.Origin.Blocks;
  Origin.Bytes += Other.Origin.Bytes;
  UncertainBlocks += Other.UncertainBlocks;
  Doubts |= Other.Doubts;
}

void Findings::addLeak(const Block &B, DoubtSet Doubts) {
  CallPathId Path = B.Backtrace == NoBacktrace ? B.Path : CallStacks::NoPath;
  const LeakOrigin Origin{.Bytes = B.Size, .Blocks = 1, .At = B.Allocated.At, .Pointer = B.Pointer};
  LeftInRun[{B.Allocated.Site, B.Allocated.Task, B.Heap, B.Backtrace, Path}].add(
      {Origin, B.Serial, Doubts != 0, Doubts});
}

/// An entry that is over its limit accepts nothing, since no one block is the one too many.
void Findings::endRun(std::vector<Growth> OfRun) {
  const Recording &Events = Reader.recording();
  GroupsByRule ByRule;
  for (const auto &[Key, G] : std::exchange(LeftInRun, {}))
    ByRule[Policy.ruleFor(Events.Sites[std::get<0>(Key)], Events.Contexts[std::get<1>(Key)])]
        .emplace(Key, G);

  std::map<SiteId, std::optional<size_t>> AcceptedBy; ///< Empty if any of its blocks is not.
  for (const auto &[Rule, Matched] : ByRule) {
    bool Accepts = false;
    if (Rule) {
      Group Sum;
      for (const Group &G : make_second_range(Matched))
        Sum.add(G);
      LeakAllowance &Entry = Allowances[*Rule];
      Entry.Bytes = std::max(Entry.Bytes, Sum.Origin.Bytes);
      Entry.Blocks = std::max(Entry.Blocks, Sum.Origin.Blocks);
      Accepts = Sum.Origin.Bytes <= Entry.MostBytes.value_or(UINT64_MAX) &&
                Sum.Origin.Blocks <= Entry.MostBlocks.value_or(UINT64_MAX);
    }
    for (const auto &[Key, G] : Matched) {
      const SiteId Where = std::get<0>(Key);
      (Accepts ? Accepted[Rule] : Leaks)[Key].add(G);
      if (Accepts)
        AcceptedBy.try_emplace(Where, Rule);
      else
        AcceptedBy[Where].reset();
      if (Rule && !Accepts)
        OverLimit[Where] = *Rule;
    }
  }

  const auto Weight = [](const Growth &G) {
    return std::tuple(!G.Allowance, !G.Doubts, G.bytesPerUnit());
  };
  for (Growth &G : OfRun) {
    G.Allowance = AcceptedBy[G.Site];
    if (Growth &Kept = Growing.try_emplace(G.Site, G).first->second; Weight(G) > Weight(Kept))
      Kept = G;
  }
}

void Findings::addError(MemoryError Error, BacktraceId Backtrace) {
  ++ErrorCount;
  auto SiteOf = [](const std::optional<MemoryAct> &Act) { return Act ? Act->Site : ForeignSite; };
  auto [Entry, IsNew] =
      ErrorIndex.try_emplace({Error.Kind, Error.Act.Site, SiteOf(Error.Allocated),
                              SiteOf(Error.FirstFreed), Error.Code.value_or(0), Error.Doubts},
                             Errors.size());
  if (!IsNew) {
    ++Errors[Entry->second].Error.Count;
    return;
  }
  CallPathId Path = Reader.calls().current(Error.Act.Task);
  Errors.push_back({std::move(Error), Backtrace, Path});
}

Leak Findings::makeLeak(MutableArrayRef<const Groups::value_type *> OfSite) const {
  llvm::sort(OfSite, [](const auto *Left, const auto *Right) {
    return std::tie(Right->second.Origin.Bytes, Left->second.FirstSerial) <
           std::tie(Left->second.Origin.Bytes, Right->second.FirstSerial);
  });
  Leak L{std::get<0>(OfSite.front()->first)};
  std::map<std::pair<ContextId, uint64_t>, size_t> Chainless;
  for (const auto *Entry : OfSite) {
    const auto &[Where, Task, Heap, Backtrace, Path] = Entry->first;
    const Group &G = Entry->second;
    L.Bytes += G.Origin.Bytes;
    L.Blocks += G.Origin.Blocks;
    L.UncertainBlocks += G.UncertainBlocks;
    L.Doubts |= G.Doubts;
    size_t Count = L.Origins.size();
    bool HasRoom = Count < MostChainsOfALeak;
    size_t Index = HasRoom ? Count : Chainless.try_emplace({Task, Heap}, Count).first->second;
    if (Index == Count)
      L.Origins.push_back({Task, Heap, HasRoom ? chainTo(Where, Backtrace, Path) : CallChain(), 0,
                           0, G.Origin.At, G.Origin.Pointer});
    L.Origins[Index].Bytes += G.Origin.Bytes;
    L.Origins[Index].Blocks += G.Origin.Blocks;
  }
  return L;
}

std::vector<Leak> Findings::makeLeaks(const Groups &All, std::optional<size_t> Allowance) const {
  std::map<SiteId, std::vector<const Groups::value_type *>> BySite;
  for (const auto &Entry : All)
    BySite[std::get<0>(Entry.first)].push_back(&Entry);
  std::vector<Leak> Made;
  for (auto &[Where, OfSite] : BySite) {
    const auto Over = OverLimit.find(Where);
    Made.emplace_back(makeLeak(OfSite)).Allowance =
        Allowance || Over == OverLimit.end() ? Allowance : Over->second;
  }
  return Made;
}

void Findings::summarise(MemoryResult &Result) const {
  Result.Allowances = Allowances;
  Result.Leaks = makeLeaks(Leaks, std::nullopt);
  for (const auto &[Rule, Matched] : Accepted)
    append_range(Result.Accepted, makeLeaks(Matched, Rule));
  for (std::vector<Leak> *List : {&Result.Leaks, &Result.Accepted})
    llvm::sort(*List, [](const Leak &Left, const Leak &Right) {
      return std::tie(Right.Bytes, Left.Site, Left.Allowance) <
             std::tie(Left.Bytes, Right.Site, Right.Allowance);
    });
  append_range(Result.Growing, make_second_range(Growing));
  llvm::sort(Result.Growing, [](const Growth &Left, const Growth &Right) {
    return std::pair(Right.bytesPerUnit(), Left.Site) < std::pair(Left.bytesPerUnit(), Right.Site);
  });
  for (const auto &[Error, Backtrace, Path] : Errors) {
    MemoryError &E = Result.Errors.emplace_back(Error);
    E.Message = explain(E, Reader.recording());
    E.Chain = chainTo(E.Act.Site, Backtrace, Path);
    E.Certain = !E.Doubts;
  }
}

} // namespace ct
