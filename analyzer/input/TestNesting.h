// Which tests ran within which, as a framework's do within one of CTest's.
#ifndef CT_ANALYZER_INPUT_TESTNESTING_H
#define CT_ANALYZER_INPUT_TESTNESTING_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <set>
#include <string>

namespace ct {

/// Pairs of a test that is a whole process, and one that ran within it.
using NestedTests = std::set<std::pair<std::string, std::string>>;

/// The name of a whole process stands on what runs before, between and after the tests in it. A
/// merged capture has lost that order, and states the pairs.
class TestNesting {
public:
  void counters(uint64_t Stamp, llvm::StringRef Test);
  void endRun();
  void add(llvm::StringRef Outer, llvm::StringRef Inner) { Pairs.emplace(Outer, Inner); }

  const NestedTests &pairs() const { return Pairs; }

private:
  struct RunState {
    std::optional<std::string> FirstName;
    std::set<uint64_t> StampsOfFirstName;
    std::set<std::string> OtherNames;
    bool FirstNameCameBack = false;
  };

  NestedTests Pairs;
  RunState Now;
};

} // namespace ct

#endif
