// Shares a target's few breakpoints among the reasons to halt it, and says which go without.
#ifndef CT_ANALYZER_PROBE_WATCHES_H
#define CT_ANALYZER_PROBE_WATCHES_H

#include "analyzer/probe/Breakpoints.h"
#include "analyzer/probe/HaltedCore.h"
#include "analyzer/probe/ProbePlan.h"
#include <set>

namespace ct {

class Watches {
public:
  Watches(const ProgramFile &Program, HaltedCore &Core, Breakpoints &Points,
          llvm::raw_ostream &Status)
      : Program(Program), Core(Core), Points(Points), Status(Status) {}

  /// Fails if there are too few breakpoints for what the user has `Asked`.
  llvm::Error watchFromStart(llvm::ArrayRef<Watch> Asked, bool Drains);
  /// At each halt, since a RISC-V program chooses its handler as it runs.
  llvm::Error watchFaults();
  /// Returns whether main is watched now; it is only if something waits for it.
  llvm::Expected<bool> watchMain();
  llvm::Error drop(const Watch &Old);
  /// For a fault handler that was entered with no fault, and would halt every interrupt.
  llvm::Error dropDispatcher(const Watch &Handler);
  /// If a breakpoint is left.
  llvm::Error watchExit();
  /// Returns whether it has.
  bool sayIfFaultsUnwatched();

  bool has(uint64_t Address) const;
  /// Those at the pc, in the order in which they take effect.
  std::vector<Watch> hits();
  /// Runs the instruction under the breakpoint at the pc.
  llvm::Error stepOff();

private:
  llvm::Expected<bool> add(const Watch &New);
  llvm::Error addOrSay(const Watch &New, llvm::StringRef Loss);

  const ProgramFile &Program;
  HaltedCore &Core;
  Breakpoints &Points;
  llvm::raw_ostream &Status;
  std::vector<Watch> Active;
  std::set<uint64_t> TriedHandlers;
  /// The pc and stack pointer of calls that an interrupt took from us, and that will come again.
  std::set<std::pair<uint64_t, uint64_t>> Repeats;
  llvm::StringSet<> StartedCores; ///< Those seen at the reset entry since the last reset.
};

} // namespace ct

#endif
