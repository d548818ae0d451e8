// Which lines of a file are exempt, and whether exempt code ran.
#ifndef CT_ANALYZER_COVERAGE_EXEMPTIONS_H
#define CT_ANALYZER_COVERAGE_EXEMPTIONS_H

#include "analyzer/coverage/Coverage.h"
#include <set>

namespace ct {

class FileExemptions {
public:
  /// In order of their first lines.
  void add(const Exemption &E);

  bool exemptsCode(uint32_t Line) const { return covers(Code, Line); }
  bool exemptsDecisions(uint32_t Line) const { return covers(Decisions, Line); }

  void noteCodeRan(uint32_t Line) { LinesRun.insert(Line); }
  void noteOutcome(uint32_t Line, bool Taken) { OutcomeLines[Taken].insert(Line); }

  /// `Constant` rules out a site on this line.
  void noteDead(uint32_t Line, const Skip &Constant);

  std::vector<ExemptionCoverage> result() const;

private:
  /// First and last lines, in order and apart.
  using Ranges = std::vector<std::pair<uint32_t, uint32_t>>;
  static void extend(Ranges &Lines, const Exemption &E);
  static bool covers(const Ranges &Lines, uint32_t Line);

  std::vector<ExemptionCoverage> All;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, ExemptionCoverage> Dead; ///< By constant.
  Ranges Code, Decisions;
  std::set<uint32_t> LinesRun;
  std::array<std::set<uint32_t>, 2> OutcomeLines; ///< Not taken, and taken.
};

} // namespace ct

#endif
