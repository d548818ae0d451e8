// What the user wants of a target, checked against the ELF file before the target is touched.
#ifndef CT_ANALYZER_PROBE_PROBEPLAN_H
#define CT_ANALYZER_PROBE_PROBEPLAN_H

#include "analyzer/probe/ProgramFile.h"

namespace ct {

struct ProbeOptions {
  std::string Server, Elf, Output, For, ResetCommand;
  std::vector<std::string> Until, TestStarts, TestEnds, Patched;
  bool Resets = false, Drains = true, WatchesFaults = true;
  double Patience = 10; ///< Seconds that the server has for an answer.
};

/// A reason to halt at an address.
struct Watch {
  /// Where several share an address, they take effect in this order.
  enum Role { Reset, Main, BufferFull, TestEnd, Until, TestStart, Fault, Exit } Is = Until;
  uint64_t Address = 0;
  std::string Function;
  unsigned NameArgument = 0; ///< From 1; 0 if a test is named by counting.
};

struct ProbePlan {
  std::vector<Watch> Asked;
  /// Of those, the functions that seem to have no caller, and no record of where they were inlined.
  std::vector<std::string> PerhapsInlined;
  std::vector<Variable> Patched;
  /// How long the target may run; nothing if it is read at once.
  std::optional<double> Seconds;
};

llvm::Expected<ProbePlan> makePlan(const ProbeOptions &Options, const ProgramFile &Program);

} // namespace ct

#endif
