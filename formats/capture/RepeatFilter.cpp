#include "formats/capture/RepeatFilter.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <utility>

using namespace llvm;

namespace ct {

/// How many runs back a repeat is looked for by what those runs lack.
constexpr size_t MostRunsInARepeat = 8;

static StringRef bytesOf(const Frame &Whole) { return {Whole.start(), Whole.size()}; }

/// Without the top bit, which DenseMap's own keys have.
static uint64_t hashOf(StringRef Bytes) { return xxh3_64bits(Bytes) >> 1; }

/// Which part of a run a frame holds, if it says. A run has one frame for each.
static std::optional<uint64_t> slotOf(const Frame &Part) {
  std::array<uint32_t, 5> Slot = {Part.Kind};
  if (auto Begin = Part.as<ct_begin_frame>(CT_FRAME_BEGIN))
    Slot = {Part.Kind, Begin->dump};
  else if (auto Unit = Part.as<ct_unit_frame>(CT_FRAME_UNIT))
    Slot = {Part.Kind, Unit->dump, Unit->stamp_low, Unit->stamp_high, Unit->offset};
  else if (auto Events = Part.as<ct_events_frame>(CT_FRAME_EVENTS))
    Slot = {Part.Kind, Events->stream, Events->block};
  else if (auto OfCore = Part.as<ct_core_events_frame>(CT_FRAME_CORE_EVENTS))
    Slot = {Part.Kind, OfCore->core, OfCore->block, OfCore->offset};
  else
    return std::nullopt;
  return hashOf({reinterpret_cast<const char *>(Slot.data()), sizeof Slot});
}

static bool opensRun(const Frame &Next) {
  auto Begin = Next.as<ct_begin_frame>(CT_FRAME_BEGIN);
  return Begin && Next.Format.isFirstDump(Begin->dump);
}

unsigned framesBetween(const Frame &Earlier, const Frame &Later) {
  bool Ends = Earlier.Kind == CT_FRAME_END, Begins = Later.Kind == CT_FRAME_BEGIN;
  if (!Later.Format.isNumbered() && (Ends || Begins))
    return !Ends + !Begins;
  return uint8_t(Later.Sequence - Earlier.Sequence - 1);
}

bool RepeatFilter::Trail::isContinuedBy(const Frame &Next) const {
  if (auto Events = Next.as<ct_events_frame>(CT_FRAME_EVENTS))
    return Events->block > LastBlock;
  if (auto OfCore = Next.as<ct_core_events_frame>(CT_FRAME_CORE_EVENTS)) {
    const auto Last = LastParts.find(OfCore->core);
    return Last == LastParts.end() || std::pair(OfCore->block, OfCore->offset) > Last->second;
  }
  std::optional<uint32_t> Dump = Next.dump();
  return !Dump || Dump > LastDump || (Dump == LastDump && InDump && Next.Kind == CT_FRAME_UNIT);
}

bool RepeatFilter::Trail::hasHoleFor(const Frame &Next) const {
  return !isContinuedBy(Next) && !Slots.contains(*slotOf(Next));
}

void RepeatFilter::Trail::add(const Frame &Next) {
  if (std::optional<uint64_t> Slot = slotOf(Next))
    Slots.insert(*Slot);
  if (auto Begin = Next.as<ct_begin_frame>(CT_FRAME_BEGIN))
    Id = Begin->run;
  if (auto Events = Next.as<ct_events_frame>(CT_FRAME_EVENTS))
    LastBlock = Events->block;
  if (auto OfCore = Next.as<ct_core_events_frame>(CT_FRAME_CORE_EVENTS))
    LastParts[OfCore->core] = {OfCore->block, OfCore->offset};
  if (Next.dump())
    LastDump = Next.dump();
  InDump = Next.dump() || (InDump && Next.Kind != CT_FRAME_END);
}

Arrival &RepeatFilter::peek(size_t Index) {
  while (Ahead.size() <= Index) {
    size_t From = Scanner.offset();
    std::optional<Frame> Next = Scanner.next();
    Ahead.push_back({Next, Scanner.place(), Scanner.damage().vec(), Scanner.passedOverBytes()});
    if (auto Gap = Next ? Next->as<ct_gap_frame>(CT_FRAME_GAP) : std::nullopt)
      Scanner.skip(Gap->size);
    Pages.read(Scanner.offset() - From);
  }
  return Ahead[Index];
}

bool RepeatFilter::wasSeen(const Frame &Next) const { return Seen.contains(hashOf(bytesOf(Next))); }

/// Such a frame may be the second copy of one that was damaged, and so proves no new run.
bool RepeatFilter::fillsHole(const Frame &Next) const {
  return any_of(ArrayRef(Trails).take_back(MostRunsInARepeat),
                [&](const Trail &Earlier) { return Earlier.hasHoleFor(Next); });
}

bool RepeatFilter::followsOn(const Arrival &Next) const {
  return framesBetween(*LastAccepted, *Next.Content) <= Next.Damage.size() &&
         Trails[Open].isContinuedBy(*Next.Content);
}

/// `Next` is new. Returns whether something else is known to have stood in its place.
bool RepeatFilter::differsFromOpenRun(const Frame &Before, const Frame &Next) const {
  return Trails[Open].Slots.contains(*slotOf(Next)) ||
         (Seen.lookup(hashOf(bytesOf(Before))) == Open && !framesBetween(Before, Next));
}

RepeatFilter::Verdict RepeatFilter::judgeHostedDump(const Frame &Next,
                                                    const ct_begin_frame &Begin) {
  auto Known = TrailOfId.find(Begin.run);
  if (Known == TrailOfId.end())
    return !Trails[Open].Id && Trails[Open].isContinuedBy(Next) ? Verdict::SameRun
                                                                : Verdict::NewRun;
  if (!Trails[Known->second].isContinuedBy(Next))
    return Verdict::Repeat;
  Open = Known->second;
  return Verdict::SameRun;
}

/// Reads on to the first news, to tell a restart from a log that repeats from its start.
RepeatFilter::Verdict RepeatFilter::judgeFirstDump() {
  const Frame *Last = &*LastScanned;
  const Arrival *Next = &peek(0);
  bool CanProve = !Trails[Open].MayBeSpliced && !InRepeat && !fillsHole(*Next->Content);
  bool Overlaps = false;
  for (size_t Index = 1; Next->Content && Next->At.IsText; Next = &peek(Index++)) {
    const Frame &Part = *Next->Content;
    if (Index > 1 && opensRun(Part) && bytesOf(Part) != bytesOf(*Last))
      break;
    if (slotOf(Part) && !wasSeen(Part) && !fillsHole(Part)) {
      if (differsFromOpenRun(*Last, Part))
        return CanProve ? Verdict::NewRun : Verdict::UnprovenRun;
      break;
    }
    Overlaps |= slotOf(Part) && wasSeen(Part);
    Last = &Part;
  }
  bool ReturnsToOldRun =
      Next->Content && followsOn(*Next) && bytesOf(*Last) != bytesOf(*LastAccepted);
  bool IsWholeDumps = !InRepeat && LastAccepted->Kind == CT_FRAME_END && Last->Kind == CT_FRAME_END;
  return !Overlaps || (IsWholeDumps && !ReturnsToOldRun) ? Verdict::UnprovenRun : Verdict::Repeat;
}

RepeatFilter::Verdict RepeatFilter::judge(const Arrival &Next) {
  const Frame &Part = *Next.Content;
  if (!LastAccepted)
    return Verdict::NewRun;
  auto Begin = Part.as<ct_begin_frame>(CT_FRAME_BEGIN);
  if (Begin && !Part.Format.isNumbered())
    return judgeHostedDump(Part, *Begin);
  if (opensRun(Part))
    return judgeFirstDump();

  // The ends of dumps are much alike, so one that was seen says nothing where a repeat catches up.
  bool EndsRepeat = !slotOf(Part) && bytesOf(*LastScanned) == bytesOf(*LastAccepted);
  bool WasSeen = wasSeen(Part), Follows = followsOn(Next) && (!InRepeat || !WasSeen || EndsRepeat);
  if (!Follows && (WasSeen || fillsHole(Part) || (InRepeat && !slotOf(Part))))
    return Verdict::Repeat;
  Trail &Current = Trails[Open];
  Current.MayBeSpliced |= !Follows;
  Current.IsUnproven |= InRepeat;
  if (!Current.isContinuedBy(Part))
    return Verdict::UnprovenRun;
  // Counters that are kept over a reset go on with the next dump.
  return Begin && Begin->run != Current.Id.value_or(Begin->run) ? Verdict::NewRun
                                                                : Verdict::SameRun;
}

/// Returns whether it is the first sign that its run may be a repeat.
bool RepeatFilter::accept(const Frame &Next, Verdict Found) {
  if (Found != Verdict::SameRun) {
    Open = Trails.size();
    Trails.emplace_back().IsUnproven = Found == Verdict::UnprovenRun;
  } else if (!framesBetween(*LastAccepted, Next)) {
    Seen[hashOf(bytesOf(*LastAccepted))] = Open;
  }
  Trail &Current = Trails[Open];
  Current.add(Next);
  if (Current.Id && !Next.Format.isNumbered())
    TrailOfId[*Current.Id] = Open;
  LastAccepted = Next;
  bool WasSeen = !Seen.try_emplace(hashOf(bytesOf(Next))).second;
  return WasSeen && slotOf(Next) && std::exchange(Current.IsUnproven, false);
}

/// Returns whether to let the frame through.
bool RepeatFilter::admit(Arrival &Next) {
  if (!Next.Content || !Next.At.IsText) {
    // Binary frames are not remembered, so the next line has nothing to follow on from.
    LastAccepted.reset();
    return true;
  }
  if (LastAccepted && bytesOf(*Next.Content) == bytesOf(*LastScanned))
    return false;
  Verdict Found = judge(Next);
  LastScanned = Next.Content;
  InRepeat = Found == Verdict::Repeat;
  Next.MayBeRepeat = !InRepeat && accept(*Next.Content, Found);
  return !InRepeat;
}

Arrival RepeatFilter::next() {
  std::vector<FramePlace> Damage;
  std::optional<FramePlace> Repeat;
  for (; !admit(peek(0)); Ahead.pop_front()) {
    append_range(Damage, Ahead.front().Damage);
    Repeat = Repeat.value_or(Ahead.front().At);
  }
  Arrival Next = std::move(Ahead.front());
  Ahead.pop_front();
  Next.Damage.insert(Next.Damage.begin(), Damage.begin(), Damage.end());
  Next.Repeat = Repeat;
  return Next;
}

} // namespace ct
