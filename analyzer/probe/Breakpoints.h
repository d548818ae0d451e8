// The breakpoints that we have set in a target.
#ifndef CT_ANALYZER_PROBE_BREAKPOINTS_H
#define CT_ANALYZER_PROBE_BREAKPOINTS_H

#include "analyzer/probe/ProgramFile.h"
#include <map>

namespace ct {

class Breakpoints {
public:
  Breakpoints(GdbClient &Client, const ProgramFile &Program) : Client(Client), Program(Program) {}

  /// Returns false if the target has none left. Flash is never written to for one.
  llvm::Expected<bool> set(uint64_t Address);
  llvm::Error clear(uint64_t Address);
  /// One that the server refuses to remove does not keep the others.
  llvm::Error clearAll();
  size_t size() const { return InHardware.size(); }

private:
  llvm::Expected<bool> tryToClear(uint64_t Address);
  llvm::Error refusal(uint64_t Address) const;

  GdbClient &Client;
  const ProgramFile &Program;
  std::map<uint64_t, bool> InHardware;
};

} // namespace ct

#endif
