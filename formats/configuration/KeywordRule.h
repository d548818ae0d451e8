// One entry of `keywords`: a form that only a vendor's compiler knows, and what to read instead.
#ifndef CT_FORMATS_CONFIGURATION_KEYWORDRULE_H
#define CT_FORMATS_CONFIGURATION_KEYWORDRULE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ct {

struct KeywordRule {
  struct Part {
    enum Class : uint8_t { Token, Name, Number, Value, Anything };
    Class Kind = Token;
    std::string Text;
    bool Stays = false; ///< It is read as it was written.
  };

  std::vector<Part> Parts; ///< The first is a token.
  /// What is read in place of the parts before each one that stays, and then of the rest.
  std::vector<std::string> Reads;
  /// "name" or "name(a,b)", if the rule is what a #define of that would do.
  std::string Macro;
};

/// The error names no place.
llvm::Expected<KeywordRule> parseKeywordRule(llvm::StringRef Written, llvm::StringRef Read);

} // namespace ct

#endif
