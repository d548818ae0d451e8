// Groups leaked blocks and errors by their sites, and puts the errors into words.
#ifndef CT_ANALYZER_MEMORY_FINDINGS_H
#define CT_ANALYZER_MEMORY_FINDINGS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/memory/LiveBlocks.h"
#include <tuple>

namespace ct {

class Findings {
public:
  explicit Findings(const EventReader &Reader) : Reader(Reader) {}

  void addLeak(const Block &B, DoubtSet Doubts);
  /// Takes the call chain from `Backtrace`, or else from the calls that are open now.
  void addError(MemoryError Error, BacktraceId Backtrace = NoBacktrace);

  uint64_t errorCount() const { return ErrorCount; }

  /// Fills in the leaks and errors of `Result`.
  void summarise(MemoryResult &Result) const;

private:
  CallChain chainTo(SiteId Where, BacktraceId Backtrace, CallPathId Path) const;

  struct Group {
    LeakOrigin Origin;
    uint64_t FirstSerial = 0;
    uint64_t UncertainBlocks = 0;
    DoubtSet Doubts = 0;
  };
  /// By site, task, heap, backtrace and call path.
  using Groups = std::map<std::tuple<SiteId, ContextId, uint64_t, BacktraceId, CallPathId>, Group>;
  Leak makeLeak(llvm::MutableArrayRef<const Groups::value_type *> OfSite) const;

  const EventReader &Reader;
  Groups Leaks;
  /// Its chain is made at the end, when it is known which callers are in doubt.
  struct FoundError {
    MemoryError Error;
    BacktraceId Backtrace;
    CallPathId Path;
  };
  std::vector<FoundError> Errors;
  uint64_t ErrorCount = 0;
  std::map<std::tuple<MemoryError::Class, SiteId, SiteId, SiteId, int64_t, DoubtSet>, size_t>
      ErrorIndex;
};

} // namespace ct

#endif
