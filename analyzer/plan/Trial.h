// The program with one choice of probes: its functions in a row, and what any run of them adds.
#ifndef CT_ANALYZER_PLAN_TRIAL_H
#define CT_ANALYZER_PLAN_TRIAL_H

#include "analyzer/plan/Cutting.h"
#include "analyzer/plan/Workshop.h"
#include "formats/support/Diagnostic.h"

namespace ct {

/// One function, however many units have it.
struct RowEntry {
  uint64_t Key = 0;
  std::string Name;
  Place At;
};

class Trial {
public:
  /// Builds it with all its probes. `Shop` and `Plain` must outlive the result.
  static llvm::Expected<Trial> survey(Workshop &Shop, const LinkedImage &Plain,
                                      std::vector<std::string> Options);

  llvm::Expected<Excess> measure(size_t Begin, size_t End);

  /// A part for each of these runs of the row.
  PartPlan planOf(llvm::ArrayRef<Share> Parts) const;

  std::vector<RowEntry> Row;
  std::vector<Weight> Weights; ///< Of the row. They add up to Whole.
  Excess Whole;
  ProbeKind Kind = ProbeKind::Flag; ///< That most functions have.
  bool SkipsCovered = false;        ///< Whether --skip-covered has left out any probe.
  bool SendsEvents = false;

private:
  Trial(Workshop &Shop, const LinkedImage &Plain, std::vector<std::string> Options)
      : Shop(&Shop), Plain(&Plain), Options(std::move(Options)) {}

  /// A unit's object depends only on which of its functions have probes.
  struct UnitObjects {
    std::vector<uint64_t> Keys;
    std::map<std::vector<bool>, std::string> ByChoice;
  };
  llvm::Expected<std::vector<std::string>> compile(llvm::ArrayRef<size_t> Which,
                                                   const PartPlan &Plan) const;
  void lineUp(llvm::ArrayRef<UnitRecord> Records, const LinkedImage &Image);

  Workshop *Shop;
  const LinkedImage *Plain;
  std::vector<std::string> Options;
  std::vector<UnitObjects> Units;
};

} // namespace ct

#endif
