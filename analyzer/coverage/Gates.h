// --fail-under: the least coverage that lets a build pass.
#ifndef CT_ANALYZER_COVERAGE_GATES_H
#define CT_ANALYZER_COVERAGE_GATES_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/gaps/GapGates.h"

namespace ct {

struct Gate {
  Metric Of = Metric::Line;
  uint64_t Millionths = 0; ///< Of the total.
  std::string Percent;     ///< As the user wrote it.
  bool OfEachFile = false;
};

/// "mcdc=99.5", or a percentage alone for lines.
llvm::Expected<Gate> parseGate(llvm::StringRef Text, llvm::StringRef Option = "fail-under");

GateResult checkGate(const Gate &G, const Coverage &Result);

} // namespace ct

#endif
