// Writes what a self-check found, from each definition to its cases.
#ifndef CT_ANALYZER_SELFCHECK_DOCUMENT_H
#define CT_ANALYZER_SELFCHECK_DOCUMENT_H

#include "analyzer/selfcheck/Verdict.h"
#include "llvm/Support/raw_ostream.h"

namespace ct::selfcheck {

struct Findings {
  const Suite &Checked;
  Setup Given;
  std::string CVersion, CxxVersion;
  std::vector<Verdict> Verdicts; ///< One for each case.

  size_t count(Result State) const;
  /// No case failed, and some case ran.
  bool passed() const { return count(Result::Passed) && !count(Result::Failed); }
  /// Indexes of cases.
  std::vector<size_t> casesOf(const Definition &Subject) const;
  Result resultOf(const Definition &Subject) const;
  /// Three lines: the cases, the definitions and the whole.
  Words summary() const;
};

llvm::StringRef nameOf(Result State);

/// One page with no script, which prints as it shows.
void writeHtml(const Findings &All, llvm::raw_ostream &Out);
void writeJson(const Findings &All, llvm::raw_ostream &Out);

} // namespace ct::selfcheck

#endif
