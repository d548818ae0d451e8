#include "analyzer/probe/ProbeSession.h"
#include "analyzer/probe/ImageCheck.h"
#include "analyzer/probe/ProbePeek.h"
#include "analyzer/probe/Reset.h"
#include "analyzer/probe/Watches.h"
#include "analyzer/server/Receive.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace ct {
namespace {

using Instant = GdbLink::Clock::time_point;

double secondsAfter(Instant Start) {
  return std::chrono::duration<double>(GdbLink::Clock::now() - Start).count();
}

class ProbeSession {
public:
  ProbeSession(const ProbeOptions &Options, const ProgramFile &Program, const ProbePlan &Plan,
               GdbClient &Client, CaptureFile &File, raw_ostream &Status, LiveView *Live)
      : Options(Options), Program(Program), Plan(Plan), Client(Client), File(File), Status(Status),
        Core(Client, Program), Points(Client, Program), Ram(Client, Program, Core),
        Capture(Program, Ram, File, Status), Watched(Program, Core, Points, Status),
        Peek(Live, Program, Client, Ram, Capture) {}

  Error run();

private:
  Error capture();
  Error begin();
  Error follow();
  Error takeHalt(bool IsOurs);
  Error take(const Watch &Hit, StringRef Doubt);
  Error takeReset();
  Error takeTest(const Watch &Hit, StringRef Doubt);
  Error goOn(bool &IsOurs);
  Error finish();
  bool isOver() const { return wasInterrupted() || secondsAfter(Start) >= *Plan.Seconds; }
  bool isClearingCounters() const;
  void end(const Twine &Cause, bool IsPlanned);

  const ProbeOptions &Options;
  const ProgramFile &Program;
  const ProbePlan &Plan;
  GdbClient &Client;
  CaptureFile &File;
  raw_ostream &Status;
  HaltedCore Core;
  Breakpoints Points;
  TargetRam Ram;
  ProbeCapture Capture;
  Watches Watched;
  ProbePeek Peek;

  Instant Start;
  std::optional<Instant> HaltedAt; ///< Not known of the halt that we found.
  std::string Ending;
  bool HasRun = false; ///< There is something to lose at a reset.
  bool SawReset = false, HasReachedUntil = false;
  std::string OpenTest;
  StringMap<unsigned> Calls;
};

bool ProbeSession::isClearingCounters() const {
  const ProgramSymbol *Function = Program.functionAt(Core.pc());
  return Function && Function->Name == "ct_reset";
}

void ProbeSession::end(const Twine &Cause, bool IsPlanned) {
  if (!Ending.empty())
    return;
  Ending = Cause.str();
  if (!IsPlanned)
    Capture.remark(
        CT_FRAME_CUT_SHORT,
        "the run was cut short: " + Cause +
            (Options.Until.empty() ? "" : " before it reached " + join(Options.Until, " or ")));
}

Error ProbeSession::takeReset() {
  // A core that we found in ROM was booting if it gets here at once.
  if (HasRun || (HaltedAt && secondsAfter(Start) > 1))
    if (Error Failure = Capture.loseRun(std::exchange(OpenTest, "")))
      return Failure;
  HasRun = SawReset = true;
  if (Error Failure = Ram.markAsUncleared())
    return Failure;
  Expected<bool> SeesMain = Watched.watchMain();
  if (!SeesMain)
    return SeesMain.takeError();
  Peek.noteReset(*SeesMain);
  return Capture.setStartingUp(*SeesMain);
}

/// What ran since the last dump is the open test's. A test that has only an end gets it too.
Error ProbeSession::takeTest(const Watch &Hit, StringRef Doubt) {
  std::string Name;
  if (Hit.NameArgument)
    if (Error Failure = Ram.readText(Core.argument(Hit.NameArgument)).moveInto(Name))
      return Failure;
  if (const unsigned Call = ++Calls[Hit.Function]; Name.empty())
    Name = formatv("{0} {1}", Hit.Function, Call);
  const std::string Ended = Options.TestStarts.empty()
                                ? Name
                                : std::exchange(OpenTest, Hit.Is == Watch::TestStart ? Name : "");
  if (Doubt.empty())
    return Capture.dump(Ended, /*IsLast=*/false);
  Capture.remark(CT_FRAME_CAVEAT, "the counters were not read at " + Hit.Function +
                                      ", so what ran " +
                                      (Ended.empty() ? "before it" : "in '" + Ended + "'") +
                                      " is put down to what follows: " + Doubt);
  return Error::success();
}

Error ProbeSession::take(const Watch &Hit, StringRef Doubt) {
  switch (Hit.Is) {
  case Watch::Reset:
    return takeReset();
  case Watch::Main:
    if (Error Failure = Watched.drop(Hit))
      return Failure;
    Peek.noteStarted();
    return Capture.setStartingUp(false);
  case Watch::BufferFull:
    return Doubt.empty() ? Capture.drain() : Error::success();
  case Watch::TestStart:
  case Watch::TestEnd:
    return takeTest(Hit, Doubt);
  case Watch::Until:
    HasReachedUntil = true;
    end("the program reached " + Hit.Function, /*IsPlanned=*/true);
    return Error::success();
  case Watch::Exit:
    end("the program called " + Hit.Function, Options.Until.empty());
    return Error::success();
  case Watch::Fault:
    break;
  }
  Expected<std::string> Fault = Core.fault(/*AtHandler=*/true);
  if (!Fault)
    return Fault.takeError();
  if (Fault->empty())
    return Watched.dropDispatcher(Hit);
  end("the program took " + *Fault, /*IsPlanned=*/false);
  return Error::success();
}

/// `IsOurs` if we halted the core, wherever it is.
Error ProbeSession::takeHalt(bool IsOurs) {
  if (!IsOurs && !Watched.has(Core.pc()))
    end("the core halted by itself at " + Program.describe(Core.pc()), /*IsPlanned=*/false);
  const std::vector<Watch> Hits = Watched.hits();
  const bool OnlyDrains = Hits.size() == 1 && Hits[0].Is == Watch::BufferFull;
  std::string Doubt;
  if (Error Failure = Ram.doubt(/*InHaste=*/OnlyDrains).moveInto(Doubt))
    return Failure;
  HasRun |= Doubt.empty();
  for (const Watch &Hit : Hits)
    if (Error Failure = Ending.empty() ? take(Hit, Doubt) : Error::success())
      return Failure;
  if (!Ending.empty())
    return Error::success();
  // A handler that is found at the last halt has not been watched.
  if (Options.WatchesFaults && !isOver())
    if (Error Failure = Watched.watchFaults())
      return Failure;
  if (Error Failure = isOver() ? Error::success() : Peek.atHalt(Doubt, HaltedAt.value_or(Start)))
    return Failure;
  if (!Doubt.empty() || any_of(Hits, [](auto &Hit) { return Hit.Is == Watch::BufferFull; }))
    return Error::success();
  return Capture.noteHalt(HaltedAt ? std::optional(secondsAfter(*HaltedAt)) : std::nullopt,
                          IsOurs && Hits.empty());
}

Error ProbeSession::goOn(bool &IsOurs) {
  if (Watched.has(Core.pc())) {
    if (Error Failure = Watched.stepOff())
      return Failure;
    if (Watched.has(Core.pc()))
      return Error::success();
  }
  if (Error Failure = Client.run([&] { return isOver() || Peek.wantsHalt(); }).moveInto(IsOurs))
    return Failure;
  HaltedAt = GdbLink::Clock::now();
  return Core.refresh();
}

/// A target that has run before we came gives a first dump, which is no test's.
Error ProbeSession::begin() {
  if (Error Failure = Watched.watchFromStart(Plan.Asked, Options.Drains))
    return Failure;
  if (Error Failure = Options.WatchesFaults ? Watched.watchFaults() : Error::success())
    return Failure;
  if (Error Failure = Watched.watchExit())
    return Failure;
  if (Watched.has(Program.ResetEntry))
    Ram.watchResets();
  else if (Core.pc() == Program.ResetEntry)
    return takeReset();
  HasRun = Program.isCode(Core.pc()) && Core.pc() != Program.ResetEntry;
  std::string Doubt, Fault;
  if (Error Failure = Ram.doubt().moveInto(Doubt); Failure || !Doubt.empty())
    return Failure;
  if (Options.WatchesFaults)
    if (Error Failure = Core.fault(/*AtHandler=*/false).moveInto(Fault))
      return Failure;
  if (!Fault.empty())
    end("the program had taken " + Fault, /*IsPlanned=*/false);
  return isClearingCounters() ? Error::success() : Capture.dump("", /*IsLast=*/false);
}

Error ProbeSession::follow() {
  if (Error Failure = begin())
    return Failure;
  for (const std::string &Function : Plan.PerhapsInlined)
    Status << "ct-server: warning: nothing seems to call " << Function
           << ", so it may never be reached; if it was inlined, build with -g\n";
  Status << "ct-server: the target runs; Ctrl-C stops and keeps the capture\n";
  if (HasRun && !SawReset && Ending.empty() && !Options.Until.empty())
    Status << "ct-server: it was not reset, so its counters may be from before this session, and "
              "if it is already past "
           << join(Options.Until, " or ") << " this may wait for ever; --reset starts it afresh\n";
  Start = GdbLink::Clock::now();
  // Counters that ct_reset has not yet cleared would count again.
  unsigned TriesLeft = 20;
  for (bool IsOurs = true;;) {
    const bool WasOver = isOver();
    if (Error Failure = takeHalt(IsOurs); Failure || !Ending.empty())
      return Failure;
    if (WasOver && !(isClearingCounters() && TriesLeft--))
      break;
    if (Error Failure = goOn(IsOurs))
      return Failure;
  }
  end(wasInterrupted() ? "it was interrupted" : "the time was up", Options.Until.empty());
  return Error::success();
}

Error ProbeSession::finish() {
  std::string Doubt, Fault;
  if (Error Failure = Ram.doubt().moveInto(Doubt))
    return Failure;
  if (!Doubt.empty())
    return createStringError((Ending.empty() ? "" : Ending + ", but ") +
                             "the counters cannot be read: " + Doubt + "; " +
                             (Plan.Seconds ? "let the program run for longer, from --reset"
                                           : "let the program run, with --until or --for"));
  if (Error Failure = Core.fault(/*AtHandler=*/false).moveInto(Fault))
    return Failure;
  if (!Fault.empty() && !StringRef(Ending).contains(Fault))
    Capture.remark(CT_FRAME_CUT_SHORT, "the program was in the handler of " + Fault);
  if (!Options.Until.empty() && !HasReachedUntil && !SawReset)
    Capture.remark(CT_FRAME_CAVEAT, "the run was not started with --reset, so the counters may be "
                                    "from before this session, even from an earlier boot");
  if (Plan.Seconds && Options.WatchesFaults && Watched.sayIfFaultsUnwatched() && Fault.empty()) {
    if (Error Failure = Core.lastException().moveInto(Fault))
      return Failure;
    if (!Fault.empty())
      Capture.remark(CT_FRAME_CUT_SHORT, "the program may be in the handler of " + Fault +
                                             ": that was its last trap, and interrupts are off");
  }
  if (Error Failure = Capture.dump(OpenTest, /*IsLast=*/true))
    return Failure;
  const StreamCounts &Counts = Capture.counts();
  Status << formatv("ct-server: {0}{1} written to {2}{3}\n", Ending.empty() ? "" : Ending + "; ",
                    plural(Counts.Bytes, "byte"), Options.Output,
                    Counts.LostEvents ? "; " + plural(Counts.LostEvents, "event") + " lost" : "");
  return Error::success();
}

Error ProbeSession::capture() {
  if (Error Failure = Core.readDescription())
    return Failure;
  // Otherwise the registers can wait for the reset, before which a sleeping core may hide them.
  if (any_of(Program.Sections, [](const ProgramSection &Section) { return Section.IsMapped; }))
    if (Error Failure = Core.refresh())
      return Failure;
  if (Error Failure = checkImage(Client, Program, Core.pc(), Plan.Patched, wasInterrupted))
    return Failure;
  if (Error Failure = Options.Resets
                          ? resetTarget(Client, Program, Core, Points, Options.ResetCommand)
                          : Core.refresh())
    return Failure;
  if (Plan.Seconds)
    if (Error Failure = follow())
      return Failure;
  return finish();
}

Error ProbeSession::run() {
  Client.onRefusedCall([&](StringRef Call) {
    Capture.remark(CT_FRAME_CAVEAT, "the program's semihosting call '" + Call +
                                        "' was failed, since only console output is served, so "
                                        "the program may have taken another path");
  });
  if (Error Failure = Client.attach())
    return Failure;
  std::string Cause = toString(capture());
  const std::string Unwritable = Cause.empty() ? "" : toString(Capture.giveUp(Cause));
  Peek.finish();
  const std::string Uncleared = toString(Points.clearAll()), Unleft = toString(Client.leave());
  if (!(Uncleared.empty() && Unleft.empty()) && !Client.hasEnded())
    Status << "ct-server: warning: " << (Uncleared.empty() ? Unleft : Uncleared)
           << ", so the target may be left halted\n";
  if (Cause.empty())
    return Error::success();
  if (File.isStarted() && Unwritable.empty() && !StringRef(Cause).starts_with("cannot write"))
    Cause += "; what was read before is in " + Options.Output;
  return createStringError(Cause);
}

/// A server that was started just before us may need a moment.
Expected<std::unique_ptr<Connection>> connectToServer(StringRef Where) {
  for (const Instant Start = GdbLink::Clock::now();; std::this_thread::sleep_for(50ms)) {
    Expected<std::unique_ptr<Connection>> Server = connectToTcp(Where);
    if (Server)
      return Server;
    const std::string Cause = toString(Server.takeError());
    if (!StringRef(Cause).starts_with("cannot connect"))
      return createStringError(Cause);
    if (secondsAfter(Start) > 2)
      return createStringError(Cause + "; start the probe's GDB server, and give its port");
  }
}

Error runSession(const ProbeOptions &Options, CaptureFile &File, raw_ostream &Status,
                 LiveView *Live) {
  Expected<ProgramFile> Program = readProgramFile(Options.Elf);
  if (!Program)
    return Program.takeError();
  Expected<ProbePlan> Plan = makePlan(Options, *Program);
  if (!Plan)
    return Plan.takeError();
  if (Error Failure = File.checkWritable())
    return Failure;
  Expected<std::unique_ptr<Connection>> Server = connectToServer(Options.Server);
  if (!Server)
    return Server.takeError();
  catchInterrupts();
  if (Live)
    Live->start();
  GdbLink Link(**Server, Status,
               std::chrono::milliseconds(int64_t(std::min(Options.Patience, 1e6) * 1000)));
  GdbClient Client(Link, Status);
  return ProbeSession(Options, *Program, *Plan, Client, File, Status, Live).run();
}

} // namespace

Error captureThroughProbe(const ProbeOptions &Options, raw_ostream &Status, LiveView *Live) {
  CaptureFile File(Options.Output);
  Error Failure = runSession(Options, File, Status, Live);
  if (!Failure || File.isStarted() || !sys::fs::is_regular_file(Options.Output))
    return Failure;
  return createStringError(toString(std::move(Failure)) + "; nothing was written, and " +
                           Options.Output + " is still the old file");
}

} // namespace ct
