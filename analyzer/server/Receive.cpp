#include "analyzer/server/Receive.h"
#include "analyzer/live/LiveView.h"
#include "analyzer/server/CaptureFile.h"
#include "analyzer/server/StreamMonitor.h"
#include "analyzer/text/Table.h"
#include "llvm/Support/FormatVariadic.h"
#include <atomic>
#include <csignal>
#include <vector>

using namespace llvm;
using namespace std::chrono_literals;

namespace ct {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<bool> Interrupted;

double secondsSince(Clock::time_point Start) {
  return std::chrono::duration<double>(Clock::now() - Start).count();
}

std::string describe(const StreamCounts &Counts, double BytesPerSecond) {
  return formatv("{0} at {1:f1} kB/s, {2}; lost: {3} on the target, {4} on the way",
                 plural(Counts.Bytes, "byte"), BytesPerSecond / 1000,
                 plural(Counts.Frames, "frame"), plural(Counts.LostEvents, "event"),
                 plural(Counts.LostFrames, "frame"));
}

/// Shows the present rate once a second on a terminal, and every ten in a log while data comes.
class Progress {
public:
  explicit Progress(raw_ostream &Out) : Out(Out) {}

  void update(StreamMonitor &Monitor) {
    double Elapsed = secondsSince(Shown);
    if (Elapsed < (Out.is_displayed() ? 1 : 10))
      return;
    const StreamCounts &Counts = Monitor.counts();
    if (Out.is_displayed() || Counts.Bytes != ShownBytes)
      show(describe(Counts, double(Counts.Bytes - ShownBytes) / Elapsed), !Out.is_displayed());
    Shown = Clock::now();
    ShownBytes = Counts.Bytes;
  }

  /// The same for a view, which takes the place of these lines.
  void update(StreamMonitor &Monitor, LiveView &Live, StringRef Source) {
    const StreamCounts &Counts = Monitor.counts();
    std::vector<std::string> Status{
        Source.str() + ": " +
        describe(Counts, double(Counts.Bytes - ShownBytes) / secondsSince(Shown))};
    if (Counts.LostFrames)
      Status.emplace_back("Frames were lost, so all figures may be off.");
    if (!Counts.Frames)
      Status.emplace_back(
          "No frame has come yet; the target sends them with ct_drain and ct_dump.");
    Live.update(std::move(Status), {Counts.Frames ? Counts.Bytes : 0});
    Shown = Clock::now();
    ShownBytes = Counts.Bytes;
  }

  void show(const Twine &Line, bool Stays) {
    Out << (Out.is_displayed() ? "\r\x1b[K" : "") << "ct-server: " << Line << (Stays ? "\n" : "");
  }

private:
  raw_ostream &Out;
  Clock::time_point Shown = Clock::now();
  uint64_t ShownBytes = 0;
};

} // namespace

void catchInterrupts() {
  // Ctrl-C also ends a `tee` that takes our messages, and that must not cost the capture.
  for (int Signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE})
    std::signal(Signal, [](int) { Interrupted = true; });
}

bool wasInterrupted() { return Interrupted; }

Error receive(ByteSource &Source, StringRef Path, double IdleSeconds, raw_ostream &Status,
              LiveView *Live) {
  CaptureFile Capture(Path);
  if (Error Failure = Capture.checkWritable())
    return Failure;
  catchInterrupts();
  if (Live)
    Live->start();
  Progress Lines(Status);
  Lines.show("waiting on " + Source.name(), true);

  StreamMonitor Monitor;
  std::vector<char> Buffer(1 << 16);
  Clock::time_point First, Last = Clock::now();
  while (!Interrupted && (IdleSeconds == 0 || secondsSince(Last) < IdleSeconds)) {
    Expected<std::optional<size_t>> Length = Source.read(Buffer, 100ms);
    if (!Length)
      return Length.takeError();
    if (!*Length)
      break;
    if (StringRef Bytes(Buffer.data(), **Length); !Bytes.empty()) {
      Last = Clock::now();
      if (!Capture.isStarted())
        First = Last;
      if (Error Failure = Capture.append(Bytes))
        return Failure;
      Monitor.take(Bytes);
    }
    if (!Live)
      Lines.update(Monitor);
    else if (Live->overdue() >= 0)
      Lines.update(Monitor, *Live, Source.name());
  }
  if (Live)
    Lines.update(Monitor, *Live, Source.name());
  const StreamCounts &Counts = Monitor.counts();
  for (const std::string &Warning : Source.warnings(Counts.Frames != 0))
    Lines.show("warning: " + Warning, true);
  if (!Capture.isStarted())
    return createStringError("nothing came from " + Source.name() + ", so " + Path +
                             " was not written");

  Lines.show(describe(Counts, double(Counts.Bytes) / secondsSince(First)), true);
  if (Counts.Frames == 0)
    Lines.show("warning: no frame was recognised; check the baud rate and the target's sink" +
                   Capture.bringBackOld(),
               true);
  else if (!Counts.EndsWhole)
    Lines.show("warning: the stream stopped before the end of a dump", true);
  return Error::success();
}

} // namespace ct
