// --diff and --since, for the views that go by what has changed.
#ifndef CT_ANALYZER_VIEWS_CHANGEOPTIONS_H
#define CT_ANALYZER_VIEWS_CHANGEOPTIONS_H

#include "analyzer/coverage/Git.h"
#include "analyzer/views/View.h"

namespace ct {

class ChangeOptions {
public:
  /// `Effect` describes --diff.
  ChangeOptions(llvm::cl::SubCommand &Command, llvm::StringRef Effect);

  bool areGiven() const { return Diff.getNumOccurrences() || Since.getNumOccurrences(); }
  /// For messages.
  llvm::StringRef nameOfDiff() const { return Diff.empty() ? "git diff" : Diff.c_str(); }
  llvm::Expected<GitChanges> read() const;

private:
  llvm::cl::opt<std::string> Diff, Since;
};

} // namespace ct

#endif
