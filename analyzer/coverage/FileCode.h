// What each file of a report holds, for finding the code that an exemption means.
#ifndef CT_ANALYZER_COVERAGE_FILECODE_H
#define CT_ANALYZER_COVERAGE_FILECODE_H

#include "analyzer/coverage/MergedSites.h"
#include "formats/configuration/CodeText.h"
#include <optional>

namespace ct {

/// A decision, or its condition or outcome. A macro may expand differently in two units, so one
/// place can have several.
struct PartMatch {
  SiteKey Key;
  std::vector<std::pair<MergedDecision *, ExemptPart>> Parts;
  Location At;
  std::string Decision, Condition, Outcome; ///< As the reports spell them.
};

class FileCode {
public:
  /// One for each of Merged.Files.
  static std::vector<FileCode> ofEach(MergedSites &Merged, const Project &Sites);

  llvm::ArrayRef<const Function *> functions() const { return FunctionSites; }
  /// As it was built; null if it has changed since or is not found.
  const CodeText *text() const;

  /// All that the decision, condition and outcome of `E` could mean on its lines.
  std::vector<PartMatch> partsMeantBy(const Exemption &E) const;
  /// Whether anything that `E` could exempt starts on its lines.
  bool hasSitesFor(const Exemption &E) const;
  /// Whether this build would have the sites of its lines, if they had any.
  bool wouldShowSitesFor(const Exemption &E) const;

private:
  FileCode(const Project &Sites, const SourceFile &File) : Sites(&Sites), File(&File) {}

  const Project *Sites;
  const SourceFile *File;
  std::vector<const Function *> FunctionSites;
  std::vector<const MergedFunction *> Functions;
  std::vector<std::pair<SiteKey, MergedDecision *>> Decisions;
  std::map<const MergedDecision *, llvm::StringRef> NamesOfHolders;
  std::set<uint32_t> CodeLines, DecisionLines;
  mutable bool WasRead = false;
  mutable std::optional<CodeText> Text;
};

inline bool isForOnePart(const Exemption &E) {
  return !E.Decision.empty() || !E.Condition.empty() || !E.Outcome.empty();
}

/// "src/a.c:7:9 and src/a.c:7:20; give ...", for the first two.
std::string describeRivals(llvm::ArrayRef<PartMatch> Matches, llvm::StringRef Path);

} // namespace ct

#endif
