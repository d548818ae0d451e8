// What a report's provenance needs to know of its command line and its captures.
#ifndef CT_ANALYZER_INPUT_CAPTURELEDGER_H
#define CT_ANALYZER_INPUT_CAPTURELEDGER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ct {

struct ReportRequest {
  std::string View;
  std::vector<std::string> Settings; ///< Each as "--name" or "--name=value".
  bool HasProvenance = false;        ///< Its format has room for one.
  bool WithPlaces = false;           ///< And with the time.
};

class CaptureLedger {
public:
  /// Calls `Read`, and meanwhile hashes the capture on another thread.
  llvm::Error hashWhile(llvm::StringRef Path, const llvm::MemoryBuffer &File,
                        llvm::function_ref<llvm::Error()> Read);
  void addStamps(const std::set<uint64_t> &Held) { Stamps.insert(Held.begin(), Held.end()); }

  /// The SHA-256 of each, by the name that the command line gives it.
  const std::map<std::string, std::string> &sums() const { return Sums; }
  const std::set<uint64_t> &stamps() const { return Stamps; }

private:
  std::map<std::string, std::string> Sums;
  std::set<uint64_t> Stamps;
};

} // namespace ct

#endif
