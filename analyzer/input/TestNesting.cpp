#include "analyzer/input/TestNesting.h"

using namespace llvm;

namespace ct {

void TestNesting::counters(uint64_t Stamp, StringRef Test) {
  if (!Now.FirstName)
    Now.FirstName = Test.str();
  if (Test.empty() || Now.FirstName->empty())
    return;
  if (Test != *Now.FirstName)
    Now.OtherNames.insert(Test.str());
  else if (!Now.StampsOfFirstName.insert(Stamp).second && !Now.OtherNames.empty())
    Now.FirstNameCameBack = true;
}

void TestNesting::endRun() {
  if (Now.FirstName && Now.FirstNameCameBack)
    for (const std::string &Inner : Now.OtherNames)
      add(*Now.FirstName, Inner);
  Now = {};
}

} // namespace ct
