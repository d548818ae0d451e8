// Accounts for the code that Clang could not read, so that none of it vanishes.
#ifndef CT_INSTRUMENTER_SITES_UNREADCODE_H
#define CT_INSTRUMENTER_SITES_UNREADCODE_H

#include "instrumenter/sites/Definitions.h"
#include <set>

namespace ct {

/// Code that is missing from Clang's tree.
struct LostCode {
  std::string Name; ///< Of a function, or empty.
  unsigned Begin, End;
  std::string Reason;
  bool HasBody; ///< If not, it is a declaration with nothing to measure.
};

class UnreadCode {
public:
  UnreadCode(const ParsedUnit &Parsed, SiteContext &Unit);

  /// Why the tree of `D` cannot be trusted, or nothing. Must be asked of every definition.
  std::string whyUnread(const Definition &D);
  /// What the project's files hold beside those definitions.
  std::vector<LostCode> findLost();

private:
  void explain(Span Where);
  std::string describe(const std::pair<const unsigned, std::string> &Error);

  const ParsedUnit &Parsed;
  SiteContext &Unit;
  std::map<unsigned, std::string> Unexplained; ///< The errors that no definition has accounted for.
  std::set<unsigned> KnownNames;               ///< Where the functions of the tree are named.
};

} // namespace ct

#endif
