// The site database as its readers see it.
#ifndef CT_FORMATS_DATABASE_SITEDATABASE_H
#define CT_FORMATS_DATABASE_SITEDATABASE_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ct {

/// A unit that was built from other text than there is now.
struct StaleUnit {
  std::string Source;
  std::string ChangedFile; ///< Empty if the source is gone.
};

struct SiteDatabase {
  std::string Root; ///< The project's root, absolute.
  /// The current units, sorted by source: not stale ones, nor a configure step's test programs.
  std::vector<UnitRecord> Units;
  /// Earlier builds of current units with the same PlanStamp, whose captures still count.
  std::vector<UnitRecord> EarlierBuilds;
  /// Units that a report shows only if a capture holds them, such as those whose source is gone.
  std::vector<UnitRecord> Dormant;
  std::map<uint64_t, StaleUnit> Stale; ///< Of those, by PlanStamp.
  std::string Folder;
};

llvm::Expected<SiteDatabase> readSiteDatabase(llvm::StringRef Folder);

constexpr llvm::StringLiteral DefaultDatabase = ".ct";

/// The database to read when the user names none: the nearest DefaultDatabase in the current
/// folder or above it. If there is none, the one that the current folder would hold.
std::string findSiteDatabase();

} // namespace ct

#endif
