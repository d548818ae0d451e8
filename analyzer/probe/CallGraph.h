// The direct calls and jumps between the functions of a Thumb or RISC-V program.
#ifndef CT_ANALYZER_PROBE_CALLGRAPH_H
#define CT_ANALYZER_PROBE_CALLGRAPH_H

#include "analyzer/probe/ProgramFile.h"
#include <map>

namespace ct {

/// Functions are known by where they start. Calls through pointers are not seen.
class CallGraph {
public:
  struct Call {
    uint64_t Return = 0; ///< The address after it.
    uint64_t Callee = 0;
  };

  explicit CallGraph(const ProgramFile &Program);

  /// Whether the code at `Address` is in the function at `From`, or in one that it may call.
  bool leadsTo(uint64_t From, uint64_t Address) const;
  /// Whether a call or a pointer may lead to the function. A pointer that code puts together from
  /// halves is not seen.
  bool mayBeEntered(uint64_t Function) const;
  /// The calls that the functions on the way from the reset entry to main make before the one that
  /// leads there.
  const std::vector<Call> &callsBeforeMain() const { return BeforeMain; }
  /// Whether `Address` is in one of those functions, and not yet past that call.
  bool isOnWayToMain(uint64_t Address) const;

private:
  std::optional<uint64_t> startOf(uint64_t Address) const;
  std::vector<Call> callsOf(uint64_t Function) const;
  /// For each function that `From` leads to, the last call on a shortest way there.
  std::map<uint64_t, Call> waysFrom(uint64_t From) const;

  const ProgramFile &Program;
  std::map<uint64_t, uint64_t> Sizes;
  std::vector<Call> BeforeMain;
  std::vector<Variable> WayToMain;
};

} // namespace ct

#endif
