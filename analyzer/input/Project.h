// The units of one or more site databases, and their source files as they are now.
#ifndef CT_ANALYZER_INPUT_PROJECT_H
#define CT_ANALYZER_INPUT_PROJECT_H

#include "formats/database/SiteDatabase.h"
#include "llvm/ADT/ArrayRef.h"
#include <deque>
#include <set>
#include <unordered_map>

namespace ct {

enum class SourceState : uint8_t {
  Current,
  Changed, ///< Since it was instrumented, so the lines of its sites may have moved.
  Missing
};

struct SourceText {
  SourceState State = SourceState::Missing;
  std::string Text; ///< Empty unless it is current.
};

class Project {
public:
  Project() = default;
  /// See InputOptions::EarlierBuilds.
  explicit Project(std::vector<SiteDatabase> Databases, bool TakesEarlierBuilds = false);
  Project(Project &&) = default;
  Project &operator=(Project &&) = default;

  /// False if the view does without a database and there is none.
  bool hasDatabase() const { return !Databases.empty(); }

  llvm::ArrayRef<SiteDatabase> databases() const { return Databases; }

  /// The root of the first database, absolute. The paths of all units start from it.
  llvm::StringRef root() const { return hasDatabase() ? Databases.front().Root.c_str() : ""; }

  /// The current units, each stamp once. A tag listing's tags are theirs.
  llvm::ArrayRef<const UnitRecord *> units() const { return Current; }

  /// Any unit that a capture may hold, earlier builds included; null if there is none. Unless
  /// it takes earlier builds, any with the same layout serves.
  const UnitRecord *findUnit(uint64_t Stamp) const;

  bool takesEarlierBuilds() const { return TakesEarlierBuilds; }
  /// Reads the record from a database's history, if it is there. findUnit() then knows it.
  llvm::Error recall(uint64_t Stamp);
  bool historyHolds(uint64_t Stamp) const;
  /// Whether it takes earlier builds, and no current unit has this one's sites and tokens.
  bool isEarlier(const UnitRecord &Unit) const;

  /// The PlanStamp of each build that --part or --skip-covered left with no probe. Such a build
  /// is in no capture even if it ran.
  const std::set<uint64_t> &silentPlans() const { return Silent; }

  const std::map<uint64_t, StaleUnit> &staleUnits() const { return Stale; }

  /// Looks for this version of the file under the root of each database.
  SourceText readSource(const SourceFile &File) const;

private:
  uint64_t keyOf(uint64_t Stamp) const;
  void addEarlier(const UnitRecord &Unit);

  bool TakesEarlierBuilds = false;
  std::vector<SiteDatabase> Databases;
  std::vector<const UnitRecord *> Current;
  std::unordered_map<uint64_t, const UnitRecord *> ByStamp;
  std::deque<SiteDatabase> Recalled;                   ///< Each holds one record.
  std::set<std::pair<uint64_t, uint64_t>> CurrentCode; ///< PlanStamp and tokens.
  std::set<uint64_t> Silent;
  std::map<uint64_t, StaleUnit> Stale; ///< By PlanStamp.
};

} // namespace ct

#endif
