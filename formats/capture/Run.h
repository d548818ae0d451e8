// The frames of one run, gathered so that they can be delivered in the order a sink expects.
#ifndef CT_FORMATS_CAPTURE_RUN_H
#define CT_FORMATS_CAPTURE_RUN_H

#include "formats/capture/CounterLedger.h"
#include "formats/capture/EventDecoder.h"
#include <string>

namespace ct {

/// What lies between a frame and the one before it.
enum class Continuity : uint8_t {
  Whole,
  Damaged, ///< Damaged frames, which are all that is missing.
  Broken   ///< Anything: whole dumps, or the end of one run and the start of another.
};

struct RunFrame {
  Frame Content;
  Continuity Before = Continuity::Whole; ///< The worst since the last of Run::Frames.
};

struct Run {
  WireFormat Format;
  uint32_t Flags = 0; ///< CT_RUN_...
  uint64_t TicksPerSecond = 0;
  bool Finished = false; ///< Its last dump is whole, so what is live is not needed.
  std::vector<std::string> Warnings, Caveats;
  std::vector<RunFrame> Frames; ///< All but those of events.
  RunEvents Events;
};

/// `Ledger` holds what has been delivered of counters that this run goes on with.
void deliverRun(Run &Gathered, CounterLedger &Ledger, llvm::MemoryBuffer &File, CaptureSink &Sink);

} // namespace ct

#endif
