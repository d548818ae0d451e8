#include "instrumenter/source/TokenHash.h"
#include "formats/database/Stamp.h"
#include "formats/support/Files.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static bool namesASourceFile(StringRef Token) {
  return Token.consume_front("\"") && Token.consume_back("\"") &&
         (isSourceName(Token) || isHeaderName(Token));
}

static uint64_t joinHashHalves(StringRef Code, uint64_t Places) {
  return withoutPlaces(xxh3_64bits(Code)) | uint64_t(1) << 32 | uint32_t(Places);
}

uint64_t hashTokens(StringRef Preprocessed) {
  std::vector<StringRef> Tokens;
  scanText(Preprocessed, {.OnToken = [&](const TextToken &Token) { Tokens.push_back(Token.Text); },
                          .OnDirective =
                              [&](ArrayRef<TextToken> Directive) {
                                if (directiveName(Directive) == "pragma")
                                  for (const TextToken &Token : Directive)
                                    Tokens.push_back(Token.Text);
                              }});
  // As in `__FILE__, __LINE__` and `__LINE__, __FILE__`.
  const auto IsLineNumber = [&](size_t At) {
    return all_of(Tokens[At], isDigit) &&
           ((At >= 2 && namesASourceFile(Tokens[At - 2])) ||
            (At + 2 < Tokens.size() && namesASourceFile(Tokens[At + 2])));
  };
  std::string Code, Places;
  for (size_t At = 0; At < Tokens.size(); ++At) {
    if (namesASourceFile(Tokens[At]) || IsLineNumber(At))
      (Places += Tokens[At]) += '\0';
    else
      Code += Tokens[At];
    Code += '\0';
  }
  // With no places, all 64 bits are of the code.
  return joinHashHalves(Code, xxh3_64bits(Code + Places));
}

uint64_t hashOfNested(uint64_t OfOutermost, uint32_t Ordinal) {
  return joinHashHalves(hexName(withoutPlaces(OfOutermost)) + utostr(Ordinal), OfOutermost);
}

} // namespace ct
