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

void Findings::addLeak(const Block &B, DoubtSet Doubts) {
  CallPathId Path = B.Backtrace == NoBacktrace ? B.Path : CallStacks::NoPath;
  Group &G = Leaks[{B.Allocated.Site, B.Allocated.Task, B.Heap, B.Backtrace, Path}];
  if (!G.Origin.Blocks || B.Serial < G.FirstSerial) {
    G.FirstSerial = B.Serial;
    G.Origin.At = B.Allocated.At;
    G.Origin.Pointer = B.Pointer;
  }
  ++G.Origin.Blocks;
  G.Origin.Bytes += B.Size;
  G.UncertainBlocks += Doubts != 0;
  G.Doubts |= Doubts;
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

void Findings::summarise(MemoryResult &Result) const {
  std::map<SiteId, std::vector<const Groups::value_type *>> BySite;
  for (const auto &Entry : Leaks)
    BySite[std::get<0>(Entry.first)].push_back(&Entry);
  for (auto &Entry : BySite)
    Result.Leaks.push_back(makeLeak(Entry.second));
  llvm::sort(Result.Leaks, [](const Leak &Left, const Leak &Right) {
    return std::tie(Right.Bytes, Left.Site) < std::tie(Left.Bytes, Right.Site);
  });
  for (const auto &[Error, Backtrace, Path] : Errors) {
    MemoryError &E = Result.Errors.emplace_back(Error);
    E.Message = explain(E, Reader.recording());
    E.Chain = chainTo(E.Act.Site, Backtrace, Path);
    E.Certain = !E.Doubts;
  }
}

} // namespace ct
