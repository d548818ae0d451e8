// What the captures of --skip-covered have covered.
#ifndef CT_INSTRUMENTER_DRIVER_EARLIERRUNS_H
#define CT_INSTRUMENTER_DRIVER_EARLIERRUNS_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/database/DatabaseWriter.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <set>

namespace ct {

class EarlierRuns {
public:
  /// Fails for a capture that has no unit of `Database`.
  llvm::Error read(const ProjectSettings &Settings, const DatabaseWriter &Database);

  /// Which tallies are not zero in any of `Builds`, which share a PlanStamp; empty if none is
  /// given.
  std::vector<bool> coveredTallies(llvm::ArrayRef<UnitRecord> Builds) const;

private:
  struct Hits {
    std::vector<uint8_t>
        Counters;            ///< The OR of all runs, which keeps what is zero and what is not.
    std::set<uint32_t> Tags; ///< Counted from the unit's first.
  };
  class Collector;

  std::map<uint64_t, Hits> ByStamp;
};

} // namespace ct

#endif
