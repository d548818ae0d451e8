// The formats of the profile view.
#ifndef CT_ANALYZER_PROFILE_PROFILEREPORT_H
#define CT_ANALYZER_PROFILE_PROFILEREPORT_H

#include "analyzer/profile/ProfileResult.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

struct ProfileLayout {
  bool ByTask = false;
  size_t MostRows = SIZE_MAX; ///< Of each table in text and Markdown.
};

void writeProfileText(llvm::raw_ostream &Out, const ProfileResult &Profile, const Recording &Events,
                      const ProfileLayout &Layout);
void writeProfileMarkdown(llvm::raw_ostream &Out, const ProfileResult &Profile,
                          const Recording &Events, const ProfileLayout &Layout);
void writeProfileCsv(llvm::raw_ostream &Out, const ProfileResult &Profile, const Recording &Events,
                     const ProfileLayout &Layout);
void writeProfileJson(llvm::raw_ostream &Out, const ProfileResult &Profile,
                      const Recording &Events);
/// For flame graphs: each call path with its self time or, without a clock, its calls.
void writeFoldedStacks(llvm::raw_ostream &Out, const ProfileResult &Profile,
                       const Recording &Events);

} // namespace ct

#endif
