// From the site number in a tag, which each build chooses for itself, to one site of the project.
#ifndef CT_ANALYZER_EVENTS_SITETABLE_H
#define CT_ANALYZER_EVENTS_SITETABLE_H

#include "analyzer/events/WarningLog.h"
#include "analyzer/input/Project.h"
#include "analyzer/input/TagRanges.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace ct {

class SiteTable {
public:
  SiteTable(const Project &Units, std::vector<Site> &Sites, WarningLog &Warnings)
      : Units(Units), Sites(Sites), Warnings(Warnings) {}

  bool hasDatabase() const { return Units.hasDatabase(); }
  void beginRun();
  void addUnit(uint64_t Stamp, uint32_t FirstTag);

  /// A number that no unit has gets a warning, and a site that is named after it.
  SiteId find(uint32_t Number, const Moment &At) {
    if (Number < ByNumber.size() && ByNumber[Number] != ForeignSite)
      return ByNumber[Number];
    return Number ? resolve(Number, At) : ForeignSite;
  }

  /// The function of a unit's row of totals.
  SiteId ofTotals(uint64_t Stamp, size_t Row);

  /// The name of an allocator's error code at `Where`, from the error maps, or nothing.
  std::string errorName(SiteId Where, uint64_t Code) const;

private:
  SiteId resolve(uint32_t Number, const Moment &At);
  void addSites(const UnitRecord &Unit, uint32_t FirstTag);
  SiteId intern(Site Place, llvm::StringRef Identity);
  SiteId &slot(uint32_t Number);

  struct Allocator {
    const UnitRecord *Unit;
    uint8_t Type;
  };
  const Project &Units;
  std::vector<Site> &Sites;
  WarningLog &Warnings;
  TagRanges Ranges;
  std::vector<SiteId> ByNumber;
  llvm::DenseSet<const UnitRecord *> Resolved; ///< Whose sites are in ByNumber.
  llvm::StringMap<SiteId> ByIdentity;
  llvm::DenseMap<SiteId, Allocator> Allocators;
  bool MissedDatabase = false;
};

} // namespace ct

#endif
