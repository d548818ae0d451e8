// ct-server --live. The thread that receives only leaves notes here, and never waits for the view:
//
//   LiveView's thread -> SnapshotJob's process -> Snapshot -> Panels -> Screen -> Terminal
#ifndef CT_ANALYZER_LIVE_LIVEVIEW_H
#define CT_ANALYZER_LIVE_LIVEVIEW_H

#include "analyzer/live/Snapshot.h"
#include "analyzer/live/Terminal.h"
#include <chrono>
#include <mutex>
#include <thread>

namespace ct {

/// What is written to it goes to standard error, once that would not spoil the screen.
class LiveView : public llvm::raw_ostream {
public:
  /// `Options` names the one capture.
  LiveView(InputOptions Options, double Seconds);
  /// Gives the terminal back, and prints a last snapshot.
  ~LiveView() override;

  /// After catchInterrupts().
  void start();

  /// For how many seconds the view has been ready for update(); negative if it is not yet.
  double overdue() const;
  /// `Status` is its first lines. With no bytes and no peek, only that is shown anew.
  void update(std::vector<std::string> Status, CaptureSoFar SoFar);

private:
  using Clock = std::chrono::steady_clock;
  struct Update {
    std::vector<std::string> Status;
    CaptureSoFar SoFar;
  };

  void write_impl(const char *Bytes, size_t Size) override;
  uint64_t current_pos() const override { return 0; }

  // On its own thread.
  void run();
  bool refresh(const Update &Next, bool IsLast);
  void show();
  std::vector<Panel> panels() const;

  const InputOptions Options;
  const Clock::duration Interval;
  std::atomic<bool> Leaving = false;
  std::thread Drawing;

  mutable std::mutex Lock; ///< Of the next four. Never held while output is written.
  std::optional<Update> Pending;
  Clock::time_point ReadyAt = Clock::now();
  std::string Messages;
  uint64_t DroppedBytes = 0;

  Terminal Screen{Leaving};
  std::vector<std::string> Status{"Nothing has come yet."};
  std::string Pace, RecentMessages;
  CaptureSoFar Analysed;
  Snapshot Latest;
};

} // namespace ct

#endif
