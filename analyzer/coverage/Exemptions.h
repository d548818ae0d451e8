// Which lines of a file are exempt, and whether exempt code ran.
#ifndef CT_ANALYZER_COVERAGE_EXEMPTIONS_H
#define CT_ANALYZER_COVERAGE_EXEMPTIONS_H

#include "analyzer/coverage/Coverage.h"
#include "analyzer/coverage/MergedSites.h"
#include <set>

namespace ct {

class FileExemptions {
public:
  /// In order of their first lines. `E` must outlive this.
  void add(const Exemption &E);

  /// The sites of the function of this name on one line. The name is empty if it is not known.
  using LineOfFunction = std::pair<uint32_t, llvm::StringRef>;

  bool exemptsCode(LineOfFunction At) const { return exempts(At, /*IsDecision=*/false); }
  bool exemptsDecisions(LineOfFunction At) const { return exempts(At, /*IsDecision=*/true); }

  void noteCodeRan(LineOfFunction At) { LinesRun.insert(At); }
  void noteOutcome(LineOfFunction At, bool Taken) { OutcomeLines[Taken].insert(At); }
  /// What an exemption for one part of a decision calls impossible has happened.
  void notePartRan(const Exemption *By) { PartsRun.insert(By); }

  /// `Constant` rules out a site on this line.
  void noteDead(uint32_t Line, const Skip &Constant);

  std::vector<ExemptionCoverage> result() const;

private:
  /// First and last lines, in order and apart.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;
  static void extend(Ranges &Lines, const Exemption &E);
  static bool covers(const Ranges &Lines, uint32_t Line);
  bool exempts(LineOfFunction At, bool IsDecision) const;

  std::vector<const Exemption *> All;
  std::vector<const Exemption *> Sparing; ///< Those that spare a function are in no range.
  std::set<const Exemption *> PartsRun;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, ExemptionCoverage> Dead; ///< By constant.
  Ranges Code, Decisions;
  std::set<LineOfFunction> LinesRun;
  std::array<std::set<LineOfFunction>, 2> OutcomeLines; ///< Not taken, and taken.
};

/// It then asks for no test. `OnlyValue` is as ExemptPart::Outcome.
void exemptCondition(ConditionCoverage &C, std::optional<size_t> OnlyValue = std::nullopt);

/// Takes the exempt parts of `D` out of `Scored`, with the vectors that would need them.
void exemptParts(const MergedDecision &D, DecisionCoverage &Scored, FileExemptions &OfFile);

} // namespace ct

#endif
