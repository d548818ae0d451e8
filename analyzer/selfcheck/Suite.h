// The annotated cases, and the definitions that they check. unittests/cases/README.md has the
// format.
#ifndef CT_ANALYZER_SELFCHECK_SUITE_H
#define CT_ANALYZER_SELFCHECK_SUITE_H

#include "analyzer/selfcheck/Process.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct::selfcheck {

struct Definition {
  std::string Id, Section;
  std::string Text; ///< Plain, but for `code`.
};

/// What a comment says of its own line, as in "HITS: 3".
struct Answer {
  unsigned Line = 0;
  std::string Keyword, Value;
};

struct HashedFile {
  std::string Name, Sha256;
};

struct Case {
  std::string Name, Path, Summary;
  std::string Output; ///< All that it prints.
  std::vector<Answer> Answers;
  Words Definitions, Flags, Options;
  Words LinkedUnits, UnlinkedUnits; ///< Other sources.
  bool IsCxx = false, MayDie = false, Races = false;
  std::vector<HashedFile> Files;
};

struct Suite {
  std::string Folder;
  std::vector<Definition> Definitions;
  std::vector<Case> Cases;
  std::vector<HashedFile> Files; ///< The manual's page and the harness.
};

/// A definition goes from its `<a id="...">` to the next, or to the end of its paragraph, list
/// item or table row.
std::vector<Definition> findDefinitions(llvm::StringRef Markdown);

llvm::Expected<Suite> readSuite(llvm::StringRef Folder, llvm::StringRef ManualPage);

/// As a shell splits them, with nothing expanded.
Words splitWords(llvm::StringRef Line);

} // namespace ct::selfcheck

#endif
