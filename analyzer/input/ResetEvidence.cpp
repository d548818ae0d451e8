#include "analyzer/input/ResetEvidence.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void ResetEvidence::counters(const UnitRecord &Unit, StringRef Test, ArrayRef<uint8_t> Bytes) {
  if (!Test.empty())
    Now.Tests.insert(Test.str());
  Flags &Known = Now.FlagsByStamp[Unit.Stamp];
  if (Known.All.empty()) {
    Known.All = Known.SetInRun = std::vector<uint8_t>(Bytes.size());
    for (const Tally &T : Unit.Tallies)
      if (T.Kind == Tally::Byte)
        Known.All[T.Slot] = UINT8_MAX;
      else if (T.Kind == Tally::Bit)
        Known.All[T.Slot / 8] |= 1 << T.Slot % 8;
  }
  for (auto [Byte, Mask, Before] : zip(Bytes, Known.All, Known.SetInRun)) {
    Now.AnyFlagWasSet |= (Byte & Mask) != 0;
    Now.IsSettled |= (Byte & Before) != 0;
    Before |= Byte & Mask;
  }
}

void ResetEvidence::state(StringRef Test) {
  if (!Test.empty())
    WithoutReset.insert(Test.str());
  Now.IsSettled = true;
}

void ResetEvidence::endRun() {
  if (Now.Tests.size() > 1 && Now.AnyFlagWasSet && !Now.IsSettled)
    WithoutReset.merge(Now.Tests);
  Now = {};
}

} // namespace ct
