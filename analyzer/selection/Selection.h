// Which tests to run.
//   TestCollector    captures -> what each test ran
//   chooseSmallSet   that -> few tests that cover as much as all
//   readEdits        a diff -> each file's text as it was built, and on the diff's other side
//   changedBodies    two such texts -> the functions that differ, or where something else does
//   chooseAffected   those -> the tests that the diff may make fail
#ifndef CT_ANALYZER_SELECTION_SELECTION_H
#define CT_ANALYZER_SELECTION_SELECTION_H

#include "analyzer/coverage/MergedSites.h"
#include "analyzer/gaps/Gap.h"
#include "analyzer/input/FileChoice.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/selection/Edits.h"
#include "analyzer/selection/TestCollector.h"

namespace ct {

struct ChosenTest {
  std::string Name;
  uint64_t Covers = 0, CoversAlone = 0; ///< Items of all metrics.
  bool InSmallSet = false, IsAffected = false;
  std::string Doubt; ///< Why it may have run more than is known, or empty.
  /// The tests that it ran within, and that ran within it, as indexes into TestChoice::Tests.
  std::vector<uint32_t> Outer, Inner;
};

/// One change, and what it selects.
struct SelectionCause {
  std::string Path;
  uint32_t Line = 0; ///< In the text that was built; 0 if it is of the whole file.
  std::string Function, Reason;
  bool SelectsAll = false;
  std::vector<uint32_t> Tests; ///< Else these, as indexes into TestChoice::Tests.
};

struct TestChoice {
  std::vector<ChosenTest> Tests; ///< By name.
  uint64_t Items = 0;            ///< That some test covers.
  uint64_t ItemsOfNoTest = 0;
  bool HasDiff = false;
  bool SelectsAll = false; ///< Also the tests that no capture names.
  std::vector<SelectionCause> Causes;
  std::vector<Gap> Gaps;
};

/// The names in `Merged`, in its order and without NoTest, and then other doubtful or nested ones.
TestChoice listTests(const MergedSites &Merged, const DoubtfulTests &Doubtful,
                     const NestedTests &Nested);

/// Indexes into `Tests` of few that cover all that any does, none of which can be spared.
/// `Needed` are taken in any case.
std::vector<bool> coverGreedily(llvm::ArrayRef<llvm::BitVector> Tests, std::vector<bool> Needed);

void chooseSmallSet(const MergedSites &Merged, const FileChoice &Files, bool UniqueCause,
                    TestChoice &Result);

void chooseAffected(const MergedSites &Merged, llvm::ArrayRef<PlanTallies> Plans,
                    llvm::ArrayRef<FileEdit> Edits, TestChoice &Result);

/// The indexes into TestChoice::Tests of the tests that saw it. `Unowned` is set if no test owns
/// some of its hits.
std::vector<uint32_t> testsOf(const Seen &Site, const MergedSites &Merged, bool &Unowned);

void writeSelectionText(const TestChoice &Result, llvm::raw_ostream &Out);
void writeSelectionJson(const TestChoice &Result, const Provenance &From, llvm::raw_ostream &Out);

} // namespace ct

#endif
