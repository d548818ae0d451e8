// The records of builds that later ones have replaced. Each is read only when a capture asks for
// it.
#ifndef CT_FORMATS_DATABASE_HISTORY_H
#define CT_FORMATS_DATABASE_HISTORY_H

#include "formats/database/UnitRecord.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <set>

namespace ct {

/// Moves a record that no index lists any more. The caller holds the lock.
llvm::Error moveToHistory(llvm::StringRef Folder, uint64_t Stamp);

bool historyHolds(llvm::StringRef Folder, uint64_t Stamp);
llvm::Expected<UnitRecord> readFromHistory(llvm::StringRef Folder, uint64_t Stamp);

/// A record stays if any of these keeps it.
struct KeptHistory {
  std::optional<std::chrono::seconds> Age; ///< Since it was replaced.
  unsigned BuildsOfEachSource = 0;
  std::set<uint64_t> Stamps;
};

struct Pruned {
  uint64_t Removed = 0, RemovedBytes = 0, Kept = 0, KeptBytes = 0;
};

/// Builds may run meanwhile. With `OnlyCount` it removes nothing.
llvm::Expected<Pruned> pruneHistory(llvm::StringRef Folder, llvm::StringRef Root,
                                    const KeptHistory &Keep, bool OnlyCount);

} // namespace ct

#endif
