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
namespace object {
class ELFObjectFileBase;
} // namespace object
} // namespace llvm

namespace ct {

class LinkedCode {
public:
  /// `Captured` are the stamps of the units that ran. Fails unless each is in one of the images.
  static llvm::Expected<LinkedCode> read(const Project &Sites, llvm::ArrayRef<PlanTallies> Plans,
                                         const std::set<std::string> &Images,
                                         const std::set<uint64_t> &Captured);

  /// Whether no image holds any of this unit.
  bool lacks(const PlanTallies &Plan) const;

  /// Takes out the functions that are certainly in no image, and lists them.
  std::vector<Gap> dropOthers(MergedSites &Sites) const;

private:
  /// The files of the project that an image may mean by this path.
  std::vector<llvm::StringRef> filesNamed(llvm::StringRef Path) const;
  llvm::Error addImage(llvm::StringRef Path, const Project &Sites);
  void addStamps(const llvm::object::ELFObjectFileBase &Elf, const Project &Sites);
  /// `LowEnds` are the ends of the functions, if one starts at address 0.
  void addUnit(llvm::DWARFUnit &Unit, const std::set<uint64_t> &LowEnds);
  bool mayHold(const MergedFunction &F, llvm::StringRef Path, std::set<std::string> &Unknown) const;

  std::string Root;
  std::set<uint64_t> Stamps, Plans; ///< Of the units whose descriptors are in an image.
  llvm::StringMap<std::set<llvm::StringRef>> ByFileName;
  llvm::StringSet<> Described;               ///< Sources that have debug information.
  llvm::StringMap<std::set<uint32_t>> Lines; ///< That have code, by file.
  llvm::StringSet<> Symbols;
};

} // namespace ct

#endif
