#include "analyzer/selection/TestCollector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

void TestCollector::counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) {
  CoverageCollector::counters(Stamp, Test.empty() ? NoTest : Test, Bytes);
  if (!Test.empty())
    TestsOfRun.insert(Test.str());
  if (!FirstName)
    FirstName = Test.str();
  if (!Test.empty() && Test == *FirstName)
    FirstNameCameBack |= !StampsOfFirstName.insert(Stamp).second && TestsOfRun.size() > 1;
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
    AnyFlagWasSetAgain |= (Byte & Before) != 0;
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
  if (TestsOfRun.size() > 1 && AnyFlagWasSet && !AnyFlagWasSetAgain)
    for (const std::string &Test : TestsOfRun)
      Doubtful.emplace(Test, "no two dumps of its run share a flag, so ct_reset() may not have "
                             "been called between them");
  // The name of a whole process stands on what runs before, between and after the tests in it.
  if (FirstName && FirstNameCameBack)
    for (const std::string &Test : TestsOfRun)
      if (Test != *FirstName)
        Nested.emplace(*FirstName, Test);
  FirstName.reset();
  StampsOfFirstName.clear();
  FlagsByStamp.clear();
  TestsOfRun.clear();
  FirstNameCameBack = AnyFlagWasSet = AnyFlagWasSetAgain = false;
}

} // namespace ct
