#include "analyzer/live/LiveView.h"
#include "analyzer/live/SnapshotJob.h"
#include "analyzer/server/Receive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace ct {

/// Each snapshot reads the whole capture, so the view rests for so many times as long as it took.
constexpr int RestAfterSnapshot = 4;
constexpr size_t MostHeldMessageBytes = 1 << 20, MessagesOnScreen = 3;

LiveView::LiveView(InputOptions Options, double Seconds)
    : raw_ostream(/*unbuffered=*/true), Options(std::move(Options)),
      Interval(
          std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(Seconds))) {}

LiveView::~LiveView() {
  Leaving = true;
  if (Drawing.joinable())
    Drawing.join();
  else
    errs() << Messages;
}

void LiveView::start() {
  // The thread is born deaf to signals, so they stay with the receiver, and a reader that has gone
  // is only a write that fails.
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  Drawing = std::thread([this] { run(); });
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

double LiveView::overdue() const {
  const std::scoped_lock Held(Lock);
  return std::chrono::duration<double>(Clock::now() - ReadyAt).count();
}

void LiveView::update(std::vector<std::string> NewStatus, CaptureSoFar SoFar) {
  const std::scoped_lock Held(Lock);
  Pending = {std::move(NewStatus), std::move(SoFar)};
  ReadyAt = Clock::time_point::max();
}

void LiveView::write_impl(const char *Bytes, size_t Size) {
  const std::scoped_lock Held(Lock);
  Messages.append(Bytes, Size);
  if (Messages.size() > 2 * MostHeldMessageBytes) {
    DroppedBytes += Messages.size() - MostHeldMessageBytes;
    Messages.erase(0, Messages.size() - MostHeldMessageBytes);
  }
}

std::vector<Panel> LiveView::panels() const {
  std::vector<Panel> All{{Status, /*IsProse=*/true}};
  if (!Pace.empty())
    All.front().Lines.push_back(Pace);
  append_range(All, Latest.Panels);
  return All;
}

/// Passes the messages on or, while they would land on the screen, shows the last few.
void LiveView::show() {
  constexpr size_t RecentBytes = 1024;
  const bool Holds = Screen.isOpen() && isatty(STDERR_FILENO);
  std::string Said;
  {
    const std::scoped_lock Held(Lock);
    if (Holds)
      RecentMessages = StringRef(Messages).take_back(RecentBytes);
    else
      Said = std::exchange(Messages, "");
    if (!Holds && DroppedBytes)
      Said.insert(0, formatv("ct-server: warning: {0} bytes of earlier messages are left out\n",
                             std::exchange(DroppedBytes, 0)));
  }
  Screen.print(STDERR_FILENO, Said);
  if (!Screen.isOpen())
    return;
  SmallVector<StringRef> Lines;
  SplitString(RecentMessages, Lines, "\r\n");
  const ArrayRef<StringRef> Last = ArrayRef(Lines).take_back(MessagesOnScreen);
  std::vector<Panel> All = panels();
  All.push_back({{Last.begin(), Last.end()}, /*IsProse=*/true});
  Screen.draw(std::move(All));
}

/// Returns whether there was anything new, and it was not given up.
bool LiveView::refresh(const Update &Next, bool IsLast) {
  const CaptureSoFar &SoFar = Next.SoFar;
  const bool IsNew = (SoFar.Bytes || !SoFar.Peek.empty()) &&
                     (SoFar.Bytes != Analysed.Bytes || SoFar.Peek != Analysed.Peek);
  if (!IsNew) {
    Status = Next.Status;
    return false;
  }
  const Clock::time_point Start = Clock::now();
  SnapshotJob Job(Options, SoFar, Latest.Times);
  std::optional<Snapshot> Taken;
  while (!(Taken = Job.await(50ms))) {
    if (IsLast ? wasInterrupted() && Clock::now() - Start > 3s : Leaving.load())
      return false;
    show();
  }
  Status = Next.Status;
  Latest = std::move(*Taken);
  Analysed = SoFar;
  return true;
}

void LiveView::run() {
  const auto TakePending = [&] {
    const std::scoped_lock Held(Lock);
    return std::exchange(Pending, std::nullopt);
  };
  Screen.open();
  bool IsPrinted = true;
  for (; !Leaving; std::this_thread::sleep_for(20ms)) {
    show();
    const std::optional<Update> Next = Leaving ? std::nullopt : TakePending();
    if (!Next)
      continue;
    const Clock::time_point Start = Clock::now();
    const bool HasNewCause = Latest.Panels.empty() && Next->Status.back() != Status.back();
    const bool IsNew = refresh(*Next, /*IsLast=*/false);
    const Clock::duration Cycle = (Clock::now() - Start) * (RestAfterSnapshot + 1);
    if (IsNew)
      Pace = Cycle <= std::max<Clock::duration>(Interval, 2s)
                 ? ""
                 : formatv("The capture takes long to read, so the next refresh is in {0:f0} s.",
                           std::chrono::duration<double>(Cycle).count())
                       .str();
    IsPrinted &= !(IsNew && Screen.isOpen());
    if ((IsNew || (HasNewCause && !Leaving)) && !Screen.isOpen())
      Screen.print(STDOUT_FILENO, plainText(panels()));
    const std::scoped_lock Held(Lock);
    if (Leaving && !IsNew && !Pending)
      Pending = Next;
    ReadyAt = Start + std::max(Interval, Cycle);
  }

  Screen.close();
  show();
  const std::optional<Update> Last = TakePending();
  const bool IsNew = Last && refresh(*Last, /*IsLast=*/true);
  Pace = Last && Last->SoFar.Bytes > Analysed.Bytes
             ? "This leaves out the end of the capture; ct-report has all."
             : "";
  if (IsNew || !IsPrinted)
    Screen.print(STDOUT_FILENO, plainText(panels()));
}

} // namespace ct
