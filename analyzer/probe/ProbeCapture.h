// The capture that grows from a target's RAM, halt by halt.
#ifndef CT_ANALYZER_PROBE_PROBECAPTURE_H
#define CT_ANALYZER_PROBE_PROBECAPTURE_H

#include "analyzer/probe/TargetRam.h"
#include "analyzer/server/CaptureFile.h"
#include "analyzer/server/StreamMonitor.h"
#include "llvm/ADT/StringSet.h"

namespace ct {

/// Call what reads the target only while TargetRam has no doubt.
class ProbeCapture {
public:
  ProbeCapture(const ProgramFile &Program, TargetRam &Ram, CaptureFile &File,
               llvm::raw_ostream &Status);

  /// The counters as they stand; what they have gained is put down to `Test`. The last dump also
  /// has the events that are left, and frees them, so that no later capture has them again.
  llvm::Error dump(llvm::StringRef Test, bool IsLast);
  /// At ct_buffer_full: takes the blocks, and frees them.
  llvm::Error drain();
  /// At any other halt from which the program goes on. It has lasted for at most `Seconds`, if
  /// that is known. `MidEvent` if an event may have its time and not yet its record.
  llvm::Error noteHalt(std::optional<double> Seconds, bool MidEvent);

  /// While start-up may still clear the recorder, what is drained is held back, to go with it.
  llvm::Error setStartingUp(bool Is);
  /// The target was reset, and what was not read of the run is gone.
  llvm::Error loseRun(llvm::StringRef Test);
  /// The session has failed. Ends what there is with the cause.
  llvm::Error giveUp(llvm::StringRef Cause);

  /// Tells the user, and puts it into the next dump for the reports.
  void remark(uint8_t Kind, const llvm::Twine &Text);
  const StreamCounts &counts() { return Monitor.counts(); }

private:
  struct Drained {
    std::vector<RecorderState> States; ///< One for each core, as are the ranges.
    RecordedBytes Bytes;
    std::vector<BlockRange> Unread;
  };

  llvm::Expected<std::optional<Drained>> readEvents(bool WithBytes);
  llvm::Error checkSameRun(llvm::ArrayRef<RecorderState> States);
  bool wentDown(llvm::ArrayRef<std::string> Counters) const;
  BlockRange unread(const RecorderState &State, llvm::StringRef Handovers) const;
  llvm::Error drainCores(Drained Events);
  void sayHaltsStayIn();
  void releaseEvents(const Drained &Events);
  void writeLastEvents(const Drained &Events);
  llvm::Error readClockRate();
  void writeBegin(llvm::StringRef Test);
  void writeEnd(llvm::StringRef Doubts = "");
  void writeEmptyDump();
  void writeHeld();
  llvm::Error flush();

  const ProgramFile &Program;
  TargetRam &Ram;
  CaptureFile &File;
  llvm::raw_ostream &Status;
  std::string Unwritten;
  llvm::raw_string_ostream Out{Unwritten};
  FrameWriter Frames;
  StreamMonitor Monitor;
  std::vector<std::pair<uint8_t, std::string>> Remarks;
  llvm::StringSet<> Said;

  ct_clock_rate Clock = {};
  Variable RateVariable;
  uint32_t RunNumber = 0, Dumps = 0;

  // Of the run in hand.
  bool HasBegun = false, IsStartingUp = false, HasSaidHalts = false;
  uint32_t Resets = 0;
  std::array<uint32_t, CT_MOST_CORES> NextBlocks = {};
  TargetRam::Contents LastCounters;
  std::vector<Drained> HeldBlocks;
  std::vector<ct_halt_frame> HeldHalts;
};

} // namespace ct

#endif
