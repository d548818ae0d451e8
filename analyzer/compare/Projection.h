// Puts what two sides saw of their unchanged functions on the same sites.
#ifndef CT_ANALYZER_COMPARE_PROJECTION_H
#define CT_ANALYZER_COMPARE_PROJECTION_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/coverage/carry/Counterparts.h"
#include <deque>
#include <tuple>

namespace ct {

/// A function as a report knows it: by file, place and name.
using WrittenFunction = std::tuple<std::string, Position, std::string>;
WrittenFunction writtenAs(const BuiltFunction &Built);

struct Pairing {
  std::vector<std::pair<BuiltFunction, BuiltFunction>> Builds; ///< Earlier and later.
  std::set<std::pair<WrittenFunction, WrittenFunction>> Written;
  std::vector<Gap> Refusals; ///< Why some of the later functions have no counterpart.
};

/// A function is unchanged only if it is so in each configuration of both sides.
Pairing pairFunctions(llvm::ArrayRef<PlanTallies> Before, llvm::ArrayRef<PlanTallies> After);

/// The later side's units twice, with the hits of each side in the unchanged functions and none
/// elsewhere. What the earlier side had no probe for is unmeasured in its copy.
class Projection {
public:
  Projection(const Pairing &Pairs, llvm::ArrayRef<PlanTallies> Later);
  Projection(const Projection &) = delete;

  CollectedTallies Before, After;

private:
  std::deque<UnitRecord> Units;
};

} // namespace ct

#endif
