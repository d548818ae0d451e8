// The file in which `ct-report plan` says which part each function is in.
#ifndef CT_FORMATS_DATABASE_PARTPLAN_H
#define CT_FORMATS_DATABASE_PARTPLAN_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace ct {

/// By file and name, so that a header's function has the same key in every unit.
uint64_t partKey(const Function &F, const UnitRecord &Unit);

struct PartPlan {
  std::vector<std::vector<uint64_t>> Keys; ///< Of each part, sorted.

  /// Counted from 1; nothing for a function that the plan has not seen.
  std::optional<unsigned> partOf(uint64_t Key) const;
};

llvm::Expected<PartPlan> readPartPlan(llvm::StringRef Path);

/// Returns the file's path. Its name follows from its content, so a new plan leaves the builds of
/// an earlier one as they were.
llvm::Expected<std::string> storePartPlan(const PartPlan &Plan, llvm::StringRef Database);

} // namespace ct

#endif
