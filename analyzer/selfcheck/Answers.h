// The kinds of annotation that give a line's right answer, and where ct-report's JSON has each.
#ifndef CT_ANALYZER_SELFCHECK_ANSWERS_H
#define CT_ANALYZER_SELFCHECK_ANSWERS_H

#include "analyzer/selfcheck/Suite.h"
#include "formats/support/Diagnostic.h"
#include "llvm/Support/JSON.h"

namespace ct::selfcheck {

enum class View : uint8_t { Coverage, UniqueCause, Memory };

llvm::Error readAnswers(llvm::StringRef Line, const Place &At, std::vector<Answer> &Into);

bool hasAnswersIn(const Case &Subject, View Source);

enum class Counting : uint8_t {
  Exact,
  Flags, ///< A count above 0 must be reported as 1.
  Lossy, ///< It may be reported as any number above 0.
};

struct Comparison {
  std::string Keyword;
  unsigned Line = 0;
  std::string Expected, Reported;
};

/// One for each answer that `Source` has, and for each leak or error that no answer allows.
std::vector<Comparison> compareAnswers(const Case &Subject, View Source,
                                       const llvm::json::Value &Report, Counting Counts);

} // namespace ct::selfcheck

#endif
