// Whether a program cleared its flags between tests. If not, a flag shows only in the first dump
// after it was set.
#ifndef CT_ANALYZER_INPUT_RESETEVIDENCE_H
#define CT_ANALYZER_INPUT_RESETEVIDENCE_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <set>

namespace ct {

/// A merged capture has lost the dumps that show it, and states what its runs showed.
class ResetEvidence {
public:
  void counters(const UnitRecord &Unit, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes);
  void wasReset() { Now.IsSettled |= !Now.Tests.empty(); }
  /// As CaptureSink::testWithoutReset.
  void state(llvm::StringRef Test);
  void endRun();

  /// Those of a run that shows no reset.
  const std::set<std::string> &tests() const { return WithoutReset; }

private:
  /// As bits of a unit's counters.
  struct Flags {
    std::vector<uint8_t> All, SetInRun;
  };
  struct RunState {
    std::map<uint64_t, Flags> FlagsByStamp;
    std::set<std::string> Tests;
    bool AnyFlagWasSet = false, IsSettled = false;
  };

  std::set<std::string> WithoutReset;
  RunState Now;
};

} // namespace ct

#endif
