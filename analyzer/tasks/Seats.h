// What each processor runs at one moment, on the time axis that all of them share.
#ifndef CT_ANALYZER_TASKS_SEATS_H
#define CT_ANALYZER_TASKS_SEATS_H

#include "analyzer/events/Recording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace ct {

/// A core, or a thread on which a task or interrupt has run.
struct Seat {
  ContextId Idle = NoTask; ///< Who runs when no task does. No two seats have the same.
  uint32_t Core = 0;
  /// A thread is as good as a core once it has run two tasks. Until then it is one task's own, as
  /// in a simulated RTOS, and no other can run there.
  bool IsCore = true;
  std::optional<ContextId> Task, LastTask;
  llvm::SmallVector<ContextId, 2> Interrupts;

  bool isVacant() const { return !Task && Interrupts.empty(); }
  ContextId running() const { return Interrupts.empty() ? Task.value_or(Idle) : Interrupts.back(); }
};

using SeatId = uint32_t; ///< Index into the seats.

/// On the first seat that is not vacant, or NoTask.
inline ContextId firstRunning(llvm::ArrayRef<Seat> Seats) {
  const auto *const Busy = llvm::find_if(Seats, [](const Seat &S) { return !S.isVacant(); });
  return Busy == Seats.end() ? NoTask : Busy->running();
}

/// By its name, such as "IDLE0" or "osRtxIdleThread".
inline bool isIdleTask(const Context &Who) {
  const size_t At = llvm::StringRef(Who.Name).find_insensitive("idle");
  if (Who.Kind != Context::Task || At == llvm::StringRef::npos)
    return false;
  const llvm::StringRef Rest = llvm::StringRef(Who.Name).drop_front(At + 4);
  return Rest.empty() || Rest.front() < 'a' || Rest.front() > 'z' || Rest.starts_with("task") ||
         Rest.starts_with("thread");
}

} // namespace ct

#endif
