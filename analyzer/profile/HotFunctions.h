// The small functions that cause most events, and the rules of ct.yaml that leave them out.
#ifndef CT_ANALYZER_PROFILE_HOTFUNCTIONS_H
#define CT_ANALYZER_PROFILE_HOTFUNCTIONS_H

#include "analyzer/profile/ProfileResult.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

/// The functions of one name in one file, such as overloads, which no rule can tell apart.
struct HotFunction {
  std::string File, Name;
  uint64_t Calls = 0;
  uint64_t TotalTime = 0; ///< Net, if the cost is known.
};

struct HotFunctions {
  /// What made them count as small.
  enum Measure : uint8_t { NetTime, GrossTime, CallsNothing } By = NetTime;
  std::vector<HotFunction> Chosen; ///< Most calls first.
  uint64_t Saved = 0, Events = 0;  ///< The events that they cause, and all.
  bool HasTotals = false, SawCalls = false;
};

HotFunctions findHotFunctions(const ProfileResult &Profile, const Recording &Events);

/// As YAML, with what it saves in comments.
void writeRules(llvm::raw_ostream &Out, const HotFunctions &Hot, const Recording &Events);

} // namespace ct

#endif
