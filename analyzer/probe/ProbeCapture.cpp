#include "analyzer/probe/ProbeCapture.h"
#include "analyzer/postmortem/StackMarks.h"
#include "analyzer/symbols/ImageHash.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include <cmath>

using namespace llvm;

namespace ct {

ProbeCapture::ProbeCapture(const ProgramFile &Program, TargetRam &Ram, CaptureFile &File,
                           raw_ostream &Status)
    : Program(Program), Ram(Ram), File(File), Status(Status), Frames(Out, Program.Data.Format) {
  const Variable Place = Program.Data.ClockFacts;
  StringRef Facts = Program.bytesAt(Place.Address).take_front(Place.Size);
  Clock = Program.Data.Format.take<ct_clock_rate>(Facts).value_or(Clock);
  // Such as "(SystemCoreClock)" or "((uint32_t)SystemCoreClock)".
  StringRef Rate = Facts.split('\0').first.trim("() ");
  Rate.consume_front("uint32_t)");
  if (const ProgramSymbol *Symbol = Program.symbol(Rate.trim("() "));
      Symbol && Symbol->Place.Size == sizeof Clock.hz && !Symbol->IsFunction)
    RateVariable = Symbol->Place;
  else if (!Clock.hz)
    parseNumberInto(Rate, Clock.hz);
}

void ProbeCapture::remark(uint8_t Kind, const Twine &Text) {
  if (Said.insert(Text.str()).second)
    Status << "ct-server: warning: " << Text << "\n";
  Remarks.emplace_back(Kind, Text.str());
}

Error ProbeCapture::flush() {
  if (Unwritten.empty())
    return Error::success();
  Monitor.take(Unwritten);
  return File.append(std::exchange(Unwritten, ""));
}

void ProbeCapture::writeBegin(StringRef Test) {
  const uint32_t Flags = (Clock.flags & CT_RUN_TIMED) |
                         (Ram.keepsCounters() ? CT_RUN_KEEPS_COUNTERS : 0) |
                         (Program.Data.SendsToBus ? CT_RUN_SENDS_TO_BUS : 0);
  Frames.write(CT_FRAME_BEGIN, ct_begin_frame{Flags, RunNumber, Dumps, Clock.hz}, Test);
  // Reports take the names of interrupts and frames from it.
  if (!HasBegun)
    Frames.write(CT_FRAME_MODULE, ct_module_frame{},
                 absolutePath(Program.Path) + '\0' + imageHash(*Program.Owner.getBinary()));
  HasBegun = true;
}

void ProbeCapture::writeEnd(StringRef Doubts) {
  for (const auto &[Kind, Text] : std::exchange(Remarks, {}))
    Frames.write(Kind, Text);
  Frames.write(CT_FRAME_END, Doubts.rtrim('\0'));
  ++Dumps;
}

/// Opens or closes a run, and takes no counters from any test.
void ProbeCapture::writeEmptyDump() {
  writeBegin("");
  writeUnits(Frames, Program.Data, {}, Dumps, Resets);
  writeEnd();
}

void ProbeCapture::writeHeld() {
  if (!HasBegun && !(HeldBlocks.empty() && HeldHalts.empty()))
    writeEmptyDump();
  for (const Drained &Events : std::exchange(HeldBlocks, {}))
    for (const RecorderState &State : Events.States)
      writeBlocks(Frames, Program.Data, State, Events.Bytes, Events.Unread[State.Core]);
  for (const ct_halt_frame &Halt : std::exchange(HeldHalts, {}))
    Frames.write(CT_FRAME_HALT, Halt, "");
}

Error ProbeCapture::setStartingUp(bool Is) {
  if (Error Failure =
          HeldBlocks.empty() ? Error::success() : readEvents(/*WithBytes=*/false).takeError())
    return Failure;
  IsStartingUp = Is;
  writeHeld();
  return flush();
}

Error ProbeCapture::loseRun(StringRef Test) {
  writeHeld();
  remark(CT_FRAME_WARNING,
         "the target was reset" + (Test.empty() ? "" : " in '" + Test + "'").str() +
             (Ram.keepsCounters() ? "; the events" : "; the counters and events") +
             " that had not been read by then are lost");
  writeEmptyDump();
  ++RunNumber;
  if (!Ram.keepsCounters())
    Dumps = Resets = 0;
  HasBegun = IsStartingUp = HasSaidHalts = false;
  NextBlocks = {};
  LastCounters.clear();
  return flush();
}

Error ProbeCapture::giveUp(StringRef Cause) {
  writeHeld();
  if (File.isStarted() || !Unwritten.empty()) {
    Remarks.emplace_back(CT_FRAME_WARNING,
                         ("the capture lacks the last counters and events: " + Cause).str());
    writeEmptyDump();
  }
  return flush();
}

/// Only flags are sure to show it in each byte. The reader of the capture looks at counts too.
bool ProbeCapture::wentDown(ArrayRef<std::string> Counters) const {
  size_t Index = 0;
  for (const LinkedUnit &Unit : Program.Data.Units)
    for (const LinkedPiece &Piece : Unit.Pieces) {
      if (Piece.HoldsFlags && Index < LastCounters.size() && Piece.mayHold(LastCounters[Index]))
        for (const auto [Before, Now] : zip(LastCounters[Index], Counters[Index]))
          if (Before && !Now)
            return true;
      ++Index;
    }
  return false;
}

/// A reset may take our breakpoints with it, and then only the RAM shows it.
Error ProbeCapture::checkSameRun(ArrayRef<RecorderState> States) {
  if (all_of(States, [&](auto &State) { return State.Ring.sent >= NextBlocks[State.Core]; }))
    return Error::success();
  if (IsStartingUp && !HasBegun) {
    HeldBlocks.clear();
    HeldHalts.clear();
    NextBlocks = {};
    return Error::success();
  }
  TargetRam::Contents Counters;
  if (Error Failure = Ram.read(counterPlaces(Program.Data)).moveInto(Counters))
    return Failure;
  if (LastCounters.empty() || Ram.keepsCounters() || wentDown(Counters))
    return loseRun("");
  return createStringError("the recorder has started again: the target was reset unseen, or the "
                           "program has overwritten it");
}

/// What was freed before we came is in an earlier capture, or in the program's own stream.
BlockRange ProbeCapture::unread(const RecorderState &State, StringRef Handovers) const {
  const uint32_t Next = NextBlocks[State.Core];
  StringRef Own = Program.Data.ofCore(Handovers, State.Core);
  const auto Handover = Program.Data.Format.take<ct_handover>(Own);
  return {.From = Program.Data.ClockFacts ? std::max(Next, State.Ring.sent) : Next,
          .SentBytes = Handover && State.Blocks ? Handover->sent_bytes : 0};
}

/// Gives nothing if there is no recorder to read.
Expected<std::optional<ProbeCapture::Drained>> ProbeCapture::readEvents(bool WithBytes) {
  const Firmware &Data = Program.Data;
  if (!Data.Recorder || !Data.Buffer)
    return std::nullopt;
  std::vector<Variable> Places = {Data.Recorder,    Data.Buffer,        Data.EventCounts,
                                  Data.Names,       Data.Cost,          Data.Handovers,
                                  Data.KeptObjects, Data.KeptPriorities};
  if (!WithBytes)
    Places = {Data.Recorder, {}, {}, {}, {}, {}, {}, {}};
  TargetRam::Contents Parts;
  if (Error Failure = Ram.read(Places).moveInto(Parts))
    return Failure;
  Drained Events{recorderStates(Data, Parts[0]),
                 {Parts[1], Parts[2], Parts[3], Parts[4], Parts[6], Parts[7]},
                 {}};
  if (Events.States.empty()) {
    if (WithBytes && !IsStartingUp)
      remark(CT_FRAME_WARNING, "the program has overwritten the recorder's state, so the events in "
                               "its buffer are left out");
    return std::nullopt;
  }
  if (Error Failure = checkSameRun(Events.States))
    return Failure;
  for (const RecorderState &State : Events.States)
    Events.Unread.push_back(unread(State, Parts[5]));
  return Events;
}

Error ProbeCapture::readClockRate() {
  ct_signature Signature = {};
  if (Error Failure = Ram.signature().moveInto(Signature))
    return Failure;
  Clock.flags |= Signature.flags & CT_RUN_TIMED;
  Clock.hz = Clock.hz ? Clock.hz : Signature.hz;
  if (!RateVariable)
    return Error::success();
  Expected<TargetRam::Contents> Value = Ram.read(RateVariable);
  if (!Value)
    return Value.takeError();
  Clock.hz = support::endian::read32(Value->front().data(), Program.Data.Format.order());
  return Error::success();
}

void ProbeCapture::writeLastEvents(const Drained &Events) {
  for (const RecorderState &State : Events.States) {
    // The run may have been found to be a new one since they were read.
    BlockRange Range = unread(State, "");
    Range.SentBytes = Events.Unread[State.Core].SentBytes;
    writeBlocks(Frames, Program.Data, State, Events.Bytes, Range);
    // Reports see that events are elsewhere by the number of the next block.
    if (Program.Data.cores() == 1 && Range.From > NextBlocks[0] && Range.From >= State.Blocks &&
        !State.LostAtEnd)
      Frames.write(CT_FRAME_EVENTS, ct_events_frame{0, Range.From}, "");
  }
  writeEndOfEvents(Frames, Program.Data, Events.States, Events.Bytes);
}

/// The capture is whole by now, so a failure here is not the session's.
void ProbeCapture::releaseEvents(const Drained &Events) {
  if (!all_of(Events.States, [&](const RecorderState &State) {
        return !State.Blocks || expectedToOptional(Ram.freeEvents(State)).value_or(false);
      }))
    Status << "ct-server: warning: the last events could not be freed in the target, so a later "
              "capture of this run may have them again\n";
}

Error ProbeCapture::dump(StringRef Test, bool IsLast) {
  if (Error Failure = readClockRate())
    return Failure;
  std::optional<Drained> Events;
  if (Error Failure = readEvents(/*WithBytes=*/IsLast).moveInto(Events))
    return Failure;
  std::vector<Variable> Places = counterPlaces(Program.Data);
  Places.push_back(Program.Data.History);
  Places.push_back(Program.Data.Doubts);
  Places.push_back(Program.Data.TotalsCost);
  TargetRam::Contents Counters;
  if (Error Failure = Ram.read(Places).moveInto(Counters))
    return Failure;
  const std::string Cost = std::move(Counters.back());
  Counters.pop_back();
  const std::string Doubts = std::move(Counters.back());
  Counters.pop_back();
  StringRef History = Counters.back();
  const uint32_t ResetsNow =
      Program.Data.Format.take<ct_history>(History).value_or(ct_history()).resets;
  Counters.pop_back();
  if (ResetsNow == Resets ? wentDown(Counters) : ResetsNow < Resets) {
    if (Error Failure = loseRun(Test))
      return Failure;
    Test = "";
  }

  IsStartingUp = false;
  writeHeld();
  Resets = ResetsNow;
  writeBegin(Test);
  if (Program.Data.TotalsCost)
    Frames.write(CT_FRAME_TOTALS, Cost);
  if (const std::string Warning = writeUnits(Frames, Program.Data, Counters, Dumps, Resets);
      !Warning.empty() && Said.insert(Warning).second)
    Status << "ct-server: warning: " << Warning << "\n";
  if (Events && IsLast)
    writeLastEvents(*Events);
  if (IsLast)
    writeStacks(Frames, Program.Data, [&](Variable Place) -> std::optional<std::string> {
      std::optional<TargetRam::Contents> Bytes = expectedToOptional(Ram.read(Place));
      return Bytes ? std::optional(Bytes->front()) : std::nullopt;
    });
  writeEnd(Doubts);
  LastCounters = std::move(Counters);
  if (Error Failure = flush(); Failure || !Events || !IsLast)
    return Failure;
  releaseEvents(*Events);
  return Error::success();
}

void ProbeCapture::sayHaltsStayIn() {
  constexpr StringLiteral Text = "with several cores the debugger's halts are not taken out of "
                                 "the times; have the clock stop while the cores are halted";
  if (Clock.flags == CT_RUN_TIMED && !Ram.isEmulated() && !std::exchange(HasSaidHalts, true))
    remark(CT_FRAME_CAVEAT, Text);
}

/// Any of the cores may be in the middle of an event, so each keeps its newest block.
Error ProbeCapture::drainCores(Drained Events) {
  sayHaltsStayIn();
  std::vector<uint32_t> Freed;
  for (const RecorderState &State : Events.States) {
    BlockRange &Range = Events.Unread[State.Core];
    Range.To = State.Blocks - std::min(State.Blocks, 1U);
    if (Range.To > Range.From) {
      NextBlocks[State.Core] = Range.To;
      Freed.push_back(State.Core);
    }
  }
  HeldBlocks.push_back(std::move(Events));
  if (!IsStartingUp)
    writeHeld();
  if (Error Failure = flush())
    return Failure;
  for (const uint32_t Core : Freed)
    if (Error Failure = Ram.setSent(Core, NextBlocks[Core], 0))
      return Failure;
  return Error::success();
}

Error ProbeCapture::drain() {
  std::optional<Drained> Events;
  if (Error Failure = readEvents(/*WithBytes=*/true).moveInto(Events); Failure || !Events)
    return Failure;
  if (Program.Data.cores() > 1)
    return drainCores(std::move(*Events));
  const ct_ring Ring = Events->States.front().Ring;
  HeldBlocks.push_back(std::move(*Events));
  if (Clock.flags == CT_RUN_TIMED)
    HeldHalts.push_back({0, Ring.opened, 0, CT_HALT_AT, Ring.last, Ring.wraps});
  NextBlocks[0] = Ring.opened;
  if (!IsStartingUp)
    writeHeld();
  if (Error Failure = flush())
    return Failure;
  return Ram.setSent(0, Ring.opened, 0);
}

Error ProbeCapture::noteHalt(std::optional<double> Seconds, bool MidEvent) {
  // The target is halted for longer than we see: from before its stop reply to after our request.
  constexpr double UnseenSeconds = 1;
  std::optional<Drained> Events;
  if (Clock.flags != CT_RUN_TIMED)
    return Error::success();
  if (Error Failure = readEvents(/*WithBytes=*/false).moveInto(Events); Failure || !Events)
    return Failure;
  if (Program.Data.cores() > 1) {
    if (any_of(Events->States, [](const RecorderState &State) { return State.Blocks; }))
      sayHaltsStayIn();
    return Error::success();
  }
  const uint64_t Most =
      Seconds && Clock.hz ? uint64_t(std::ceil((*Seconds + UnseenSeconds) * Clock.hz)) : UINT64_MAX;
  const RecorderState &State = Events->States.front();
  for (uint32_t Later = 0; State.Blocks && Later <= uint32_t(MidEvent); ++Later)
    HeldHalts.push_back({0, State.Blocks - 1, State.NewestBytes + Later, CT_HALT_AT_MOST,
                         uint32_t(Most), uint32_t(Most >> 32)});
  return Error::success();
}

} // namespace ct
