#include "analyzer/selection/TestCollector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void TestCollector::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  CoverageCollector::counters(Stamp, Test.empty() ? NoTest : Test, Bytes);
  if (!Test.empty())
    TestsOfRun.insert(Test.str());
  Nesting.counters(Stamp, Test);
  Flags &Known = FlagsByStamp[Stamp];
  if (Known.All.empty()) {
    Known.All = Known.SetInRun = std::vector<uint8_t>(Bytes.size());
    for (const Tally &T : Sites.findUnit(Stamp)->Tallies)
      if (T.Kind == Tally::Byte)
        Known.All[T.Slot] = UINT8_MAX;
      else if (T.Kind == Tally::Bit)
        Known.All[T.Slot / 8] |= 1 << T.Slot % 8;
  }
  for (auto [Byte, Mask, Before] : zip(Bytes, Known.All, Known.SetInRun)) {
    AnyFlagWasSet |= (Byte & Mask) != 0;
    ShowsReset |= (Byte & Before) != 0;
    Before |= Byte & Mask;
  }
}

void TestCollector::warning(StringRef Message) {
  // A merged capture keeps nothing of the damage but the reader's words.
  const StringRef Named = Message.split(": test '").second;
  if (const size_t End = Named.rfind("' may have run more than"); End != StringRef::npos)
    Doubtful[Named.take_front(End).str()] = "its dump, or the one before, is damaged";
}

void TestCollector::endRun() {
  CoverageCollector::endRun();
  // Without a reset, a flag shows only in the first dump after it was set.
  if (TestsOfRun.size() > 1 && AnyFlagWasSet && !ShowsReset)
    for (const std::string &Test : TestsOfRun)
      Doubtful.emplace(Test, "no two dumps of its run share a flag, so ct_reset() may not have "
                             "been called between them");
  Nesting.endRun();
  FlagsByStamp.clear();
  TestsOfRun.clear();
  AnyFlagWasSet = ShowsReset = false;
}

} // namespace ct
