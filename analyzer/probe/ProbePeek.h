// Feeds the live view from a halted target, and leaves the target and the capture as they are.
#ifndef CT_ANALYZER_PROBE_PROBEPEEK_H
#define CT_ANALYZER_PROBE_PROBEPEEK_H

#include "analyzer/live/LiveView.h"
#include "analyzer/probe/ProbeCapture.h"

namespace ct {

/// Does nothing without a view.
class ProbePeek {
public:
  ProbePeek(LiveView *Live, const ProgramFile &Program, GdbClient &Client, TargetRam &Ram,
            ProbeCapture &Capture)
      : Live(Live), Program(Program), Client(Client), Ram(Ram), Capture(Capture) {}

  /// The view waits a little for a halt that comes anyway.
  bool wantsHalt() const { return Live && Live->overdue() > 0.25; }
  /// At each halt from which the program goes on. `Doubt` is why the RAM cannot be believed.
  llvm::Error atHalt(llvm::StringRef Doubt, GdbLink::Clock::time_point Since);
  void noteReset(bool StartsUp);
  void noteStarted() { IsStartingUp = false; }
  /// When the capture is whole.
  void finish();

private:
  llvm::Expected<std::string> readTarget();
  std::vector<std::string> status();

  LiveView *Live;
  const ProgramFile &Program;
  GdbClient &Client;
  TargetRam &Ram;
  ProbeCapture &Capture;
  bool IsStartingUp = false;
  uint64_t BytesAtReset = 0;
  uint64_t Peeks = 0;
  double HaltedSeconds = 0;
};

} // namespace ct

#endif
