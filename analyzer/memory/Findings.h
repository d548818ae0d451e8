// Groups leaked blocks and errors by their sites, and puts the errors into words.
#ifndef CT_ANALYZER_MEMORY_FINDINGS_H
#define CT_ANALYZER_MEMORY_FINDINGS_H

#include "analyzer/events/EventReader.h"
#include "analyzer/memory/LeakPolicy.h"
#include "analyzer/memory/LiveBlocks.h"
#include <tuple>

namespace ct {

class Findings {
public:
  Findings(const EventReader &Reader, LeakPolicy Policy);

  void addLeak(const Block &B, DoubtSet Doubts);
  /// After the run's leaks, which it holds against the accepted ones.
  void endRun(std::vector<Growth> OfRun);
  /// Takes the call chain from `Backtrace`, or else from the calls that are open now.
  void addError(MemoryError Error, BacktraceId Backtrace = NoBacktrace);

  uint64_t errorCount() const { return ErrorCount; }

  /// Fills in the leaks, growth and errors of `Result`.
  void summarise(MemoryResult &Result) const;

private:
  CallChain chainTo(SiteId Where, BacktraceId Backtrace, CallPathId Path) const;

  struct Group {
    LeakOrigin Origin;
    uint64_t FirstSerial = 0;
    uint64_t UncertainBlocks = 0;
    DoubtSet Doubts = 0;

    void add(const Group &Other);
  };
  /// By site, task, heap, backtrace and call path.
  using Groups = std::map<std::tuple<SiteId, ContextId, uint64_t, BacktraceId, CallPathId>, Group>;
  /// By the entry of accepted-leaks that they match.
  using GroupsByRule = std::map<std::optional<size_t>, Groups>;
  Leak makeLeak(llvm::MutableArrayRef<const Groups::value_type *> OfSite) const;
  std::vector<Leak> makeLeaks(const Groups &All, std::optional<size_t> Allowance) const;

  const EventReader &Reader;
  LeakPolicy Policy;
  std::vector<LeakAllowance> Allowances;
  Groups LeftInRun, Leaks;
  GroupsByRule Accepted;
  std::map<SiteId, size_t> OverLimit; ///< Of which allowance.
  std::map<SiteId, Growth> Growing;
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
