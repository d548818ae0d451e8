// Decides whether a case passed, failed or could not be run.
#ifndef CT_ANALYZER_SELFCHECK_VERDICT_H
#define CT_ANALYZER_SELFCHECK_VERDICT_H

#include "analyzer/selfcheck/Bench.h"

namespace ct::selfcheck {

/// The highest among its cases is a definition's.
enum class Result : uint8_t { NotRun, Passed, Failed };

struct Verdict {
  Result State = Result::NotRun;
  std::string Reason; ///< Of any but a pass: a sentence, and then lines of detail.
  std::vector<Comparison> Answers;
  Words Options;
  /// A run went wrong, for which the runner may be to blame.
  bool HadBadRun = false;
};

/// A case fails only if its plain build works.
Verdict judge(const Case &Subject, const Bench &Tools);

} // namespace ct::selfcheck

#endif
