// Which functions the linker kept, by the debug information of the images.
//
// Symbols alone cannot tell: a function that was inlined everywhere has none, and is there.
#ifndef CT_ANALYZER_COVERAGE_LINKEDCODE_H
#define CT_ANALYZER_COVERAGE_LINKEDCODE_H

#include "analyzer/coverage/MergedSites.h"
#include "analyzer/gaps/Gap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class DWARFUnit;
}

namespace ct {

class LinkedCode {
public:
  /// `AreWhole` says that no part of a capture is missing, so that each lists all its units.
  LinkedCode(const Project &Sites, llvm::ArrayRef<PlanTallies> Plans, bool AreWhole);

  llvm::Error addImage(llvm::StringRef Path);

  /// Whether no image holds any of this unit.
  bool lacks(const PlanTallies &Plan) const;

  /// Takes out the functions that are certainly in no image, and lists them.
  std::vector<Gap> dropOthers(MergedSites &Sites) const;

private:
  /// The files of the project that an image may mean by this path.
  std::vector<llvm::StringRef> filesNamed(llvm::StringRef Path) const;
  void addUnit(llvm::DWARFUnit &Unit);
  bool mayHold(const MergedFunction &F, llvm::StringRef Path, std::set<std::string> &Unknown) const;

  std::string Root;
  bool AreWhole;
  llvm::StringMap<std::set<llvm::StringRef>> ByFileName;
  llvm::StringSet<> Described;               ///< Sources that have debug information.
  llvm::StringMap<std::set<uint32_t>> Lines; ///< That have code, by file.
  llvm::StringSet<> Symbols;
};

} // namespace ct

#endif
