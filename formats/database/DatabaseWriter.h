// The site database as the instrumenter sees it.
#ifndef CT_FORMATS_DATABASE_DATABASEWRITER_H
#define CT_FORMATS_DATABASE_DATABASEWRITER_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

/// Any number of processes may write to one database, each from one thread at a time. The cost of
/// a call does not depend on how many other sources the database holds.
///
/// `Output` is the absolute path of what the unit is built into. It stands for the configuration:
/// a later build of the same source into the same file replaces the earlier one, whose record goes
/// to the history.
class DatabaseWriter {
public:
  /// Touches nothing. The root is the one that the database has, or else `ProposedRoot`.
  static llvm::Expected<DatabaseWriter> open(llvm::StringRef Folder, llvm::StringRef ProposedRoot);

  /// Makes the database if there is none. If another process was first, root() changes to its.
  llvm::Error create();

  const std::string &folder() const { return Folder; }
  const std::string &root() const { return Root; }

  /// Sets the unit's FirstTag, to 0 if it has no tags, and stores it. The last bits of its stamp
  /// change if another build has them. Fails if the tags have run out.
  llvm::Error store(UnitRecord &Unit, llvm::StringRef Output);
  llvm::Error forget(llvm::StringRef Source, llvm::StringRef Output);

  // These may be called from several threads.

  /// Whether this is still the current build.
  bool holds(llvm::StringRef Source, llvm::StringRef Output, uint64_t Stamp,
             uint32_t FirstTag) const;
  /// Whether a build with the layout of this one is there, the history aside.
  bool hasRecord(uint64_t Stamp) const;
  /// The builds of `Source` with this PlanStamp, earlier ones included.
  std::vector<UnitRecord> buildsOf(llvm::StringRef Source, uint64_t PlanStamp) const;

private:
  std::string Folder, Root;
};

} // namespace ct

#endif
