// The options that several views take, and what they bring about.
#ifndef CT_ANALYZER_VIEWS_SHAREDOPTIONS_H
#define CT_ANALYZER_VIEWS_SHAREDOPTIONS_H

#include "analyzer/coverage/Analysis.h"
#include "analyzer/memory/LeakPolicy.h"
#include "analyzer/views/View.h"

namespace ct {

/// --include and --exclude
class FileOptions {
public:
  explicit FileOptions(llvm::cl::SubCommand &Command);

  /// Warns of an --include that matches no file.
  FileChoice choose(Inputs &In) const;

private:
  llvm::cl::list<std::string> Include, Exclude;
};

/// --baseline and --config. MemoryAnalysis takes the policy, and settleLeaks() its result.
class LeakOptions {
public:
  explicit LeakOptions(llvm::cl::SubCommand &Command);

  /// Before the captures are read.
  llvm::Expected<LeakPolicy> choose(const Inputs &In) const;

private:
  llvm::cl::opt<std::string> Baseline, &ProjectFile;
};

/// The units that ran, and the programs and shared libraries that hosted runs name.
class ModuleList : public CaptureSink {
public:
  bool wantsTags() const override { return false; }
  void module(llvm::StringRef PathAndHash, uint64_t) override {
    Paths.insert(PathAndHash.split('\0').first.str());
  }
  void beginRun(const RunInfo &Info) override { HasStamps = Info.HasStamps; }
  void unit(uint64_t Stamp, uint32_t) override {
    if (HasStamps)
      Stamps.insert(Stamp);
  }

  std::set<std::string> Paths;
  std::set<uint64_t> Stamps;

private:
  bool HasStamps = false;
};

/// Those, --unique-cause, --linked-only and --config.
class ScoringOptions {
public:
  explicit ScoringOptions(llvm::cl::SubCommand &Command);

  /// After the captures have been read.
  llvm::Expected<CoverageOptions> choose(Inputs &In, const CollectedTallies &Tallies,
                                         const ModuleList &Modules) const;

private:
  FileOptions Files;
  llvm::cl::opt<bool> UniqueCause, LinkedOnly;
  llvm::cl::opt<std::string> &ProjectFile;
};

/// --fail-on-flagged-exemption
class ExemptionGate {
public:
  explicit ExemptionGate(llvm::cl::SubCommand &Command);

  /// A plain pass unless it was asked for.
  GateResult check(const Coverage &Result) const;

private:
  llvm::cl::opt<bool> IsOn;
};

} // namespace ct

#endif
