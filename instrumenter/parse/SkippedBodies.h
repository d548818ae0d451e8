// Chooses the function bodies of system headers that Clang need not read. Skipping them saves time
// and errors, but one that uses the project's code must be read, or that use would go unseen.
#ifndef CT_INSTRUMENTER_PARSE_SKIPPEDBODIES_H
#define CT_INSTRUMENTER_PARSE_SKIPPEDBODIES_H

#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Decl;
} // namespace clang

namespace ct {

class SkippedBodies {
public:
  /// `Sought` has the qualified names of functions that count as the project's.
  SkippedBodies(llvm::StringRef Text, const SourceMap &Map, llvm::ArrayRef<std::string> Sought);

  /// Takes each declaration at file scope, once it has been read.
  void note(const clang::Decl &D);
  /// Whether the text around `Offset` is the project's, or names something of the project's.
  bool concernsProject(unsigned Offset);

private:
  llvm::StringRef Text;
  const SourceMap &Map;
  llvm::StringSet<> Names; ///< Of the project, and of what system headers have made from them.
  unsigned ScannedUntil = 0;
  bool LastNamedOne = false;
};

} // namespace ct

#endif
