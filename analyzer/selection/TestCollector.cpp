#include "analyzer/selection/TestCollector.h"

using namespace llvm;

namespace ct {

void TestCollector::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  CoverageCollector::counters(Stamp, Test.empty() ? NoTest : Test, Bytes);
  Nesting.counters(Stamp, Test);
  Resets.counters(*Sites.findUnit(Stamp), Test, Bytes);
}

void TestCollector::warning(StringRef Message) {
  // A merged capture keeps nothing of the damage but the reader's words.
  const StringRef Named = Message.split(": test '").second;
  if (const size_t End = Named.rfind("' may have run more than"); End != StringRef::npos)
    Damaged[Named.take_front(End).str()] = "its dump, or the one before, is damaged";
}

void TestCollector::endRun() {
  CoverageCollector::endRun();
  Nesting.endRun();
  Resets.endRun();
}

DoubtfulTests TestCollector::doubtful() const {
  DoubtfulTests All = Damaged;
  for (const std::string &Test : Resets.tests())
    All.emplace(Test, "no two dumps of its run share a flag, so ct_reset() may not have been "
                      "called between them");
  return All;
}

} // namespace ct
