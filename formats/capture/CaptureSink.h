// What every kind of capture is read into: a file, a console log, a RAM dump or a tag listing.
#ifndef CT_FORMATS_CAPTURE_CAPTURESINK_H
#define CT_FORMATS_CAPTURE_CAPTURESINK_H

#include "formats/capture/FunctionTotals.h"
#include "runtime/include/ct_wire.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace ct {

struct RunInfo {
  unsigned WordBytes = 4;
  bool BigEndian = false;
  bool HasStamps = true; ///< False for a tag listing, whose tags are the database's.
  bool HasTimes = false;
  double TicksPerSecond = 0; ///< 0 if it is not known.
  /// Allocations by code that was not instrumented are reported too, for CT_FOREIGN_SITE, so a
  /// pointer that was never seen is not from the heap.
  bool SeesWholeHeap = false;
  /// They are reported from a fork on, so such a pointer may be from before it.
  bool InheritsHeap = false;
  /// The runtime has no software probe, so any events went to ports or to the user's driver.
  bool SendsToBus = false;
};

/// Takes a capture piece by piece, in order, so that nothing needs to hold it whole.
class CaptureSink {
public:
  virtual ~CaptureSink() = default;

  /// A run begins. A console log or a folded file may hold several.
  virtual void beginRun(const RunInfo &) {}
  virtual void endRun() {}

  /// The program holds this unit. Comes before the unit's counters and events.
  virtual void unit(uint64_t /*Stamp*/, uint32_t /*FirstTag*/) {}

  /// What a unit's counters held beyond what this run has delivered for it before, so that
  /// deliveries add up. Bytes that were lost are zero. `Test` is the name of the dump, if they are
  /// known to be its own, or else empty.
  virtual void counters(uint64_t /*Stamp*/, llvm::StringRef /*Test*/,
                        llvm::ArrayRef<uint8_t> /*Bytes*/) {}

  /// The program says that it cleared its counters after the last of those deliveries.
  virtual void wasReset() {}
  /// From a merged capture, whose dumps are no longer in the order that shows it.
  virtual void testWithin(llvm::StringRef /*Outer*/, llvm::StringRef /*Inner*/) {}
  /// Likewise: the run of this test showed no reset. Those that are not named had one. The name is
  /// empty if that is all there is to say.
  virtual void testWithoutReset(llvm::StringRef /*Test*/) {}

  /// Whether the word at `Offset` of a unit's counters may hold a count. Flags and bits that go
  /// out show that two dumps are not of one run, even where the word as a number has grown.
  virtual bool mayHoldCount(uint64_t /*Stamp*/, uint32_t /*Offset*/) { return true; }

  /// With how many rows of --calls=totals a unit's counters start, if that is known. They are zero
  /// in counters().
  virtual std::optional<size_t> totalsRows(uint64_t /*Stamp*/) { return std::nullopt; }
  /// What each of those rows has gained, as for counters().
  virtual void totals(uint64_t /*Stamp*/, llvm::ArrayRef<FunctionTotals> /*Rows*/) {}
  virtual void totalsCost(const ct_totals_frame &) {}

  /// Whether to decode events at all.
  virtual bool wantsTags() const { return true; }
  /// Whether it looks up the sites of events, and does not just pass them on.
  virtual bool readsSites() const { return wantsTags(); }
  virtual void dataTag(uint64_t /*Value*/) {}
  /// `Time` is in ticks and does not wrap. `Position` is a listing's line, else the event's number.
  virtual void controlTag(uint32_t /*Tag*/, uint64_t /*Time*/, uint64_t /*Position*/) {}

  /// What the run's function events cost, if it measured that. Comes before its events.
  virtual void probeCost(const ct_cost_frame &) {}
  /// The runtime itself took these last ticks before the next control tag, as to open a block.
  virtual void runtimeTook(uint64_t /*Ticks*/) {}

  /// The events that follow are from this thread of a hosted program. Threads run at the same
  /// time: events are in order within each, and memory events are in order across them.
  virtual void thread(uint64_t /*Id*/, llvm::StringRef /*Name*/) {}
  /// Names a task whose own named events may be gone.
  virtual void taskName(uint64_t /*Id*/, llvm::StringRef /*Name*/) {}
  /// An object's kind and name or a task's priority, whose event came before and may be gone.
  virtual void kept(const ct_kept_frame &, llvm::StringRef /*Name*/) {}
  /// A stack as the run's last dump found it. Comes after the events.
  virtual void stack(const ct_stack_frame &) {}
  /// A program or shared library of a hosted run, and what was added to its addresses. The path of
  /// firmware may end in a null and the hash of its image.
  virtual void module(llvm::StringRef /*Path*/, uint64_t /*LoadBias*/) {}

  /// Events are missing here. `Count` is 0 if their number is not known.
  virtual void lostEvents(uint64_t /*Count*/) {}
  /// More may have been taken out of the times for a debugger's halts than those lasted. A caveat
  /// says where.
  virtual void mayLackTime() {}
  /// The run ended before it was meant to. A caveat says how.
  virtual void cutShort() {}
  /// Something is damaged or missing, and reading goes on. The message says where.
  virtual void warning(llvm::StringRef /*Message*/) {}
  /// A warning that does not mean that events are missing.
  virtual void caveat(llvm::StringRef Message) { warning(Message); }
};

} // namespace ct

#endif
