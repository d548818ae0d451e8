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

static void scanCodeAndPragmas(StringRef Text, function_ref<void(const TextToken &)> OnToken) {
  scanText(Text, {.OnToken = OnToken, .OnDirective = [&](ArrayRef<TextToken> Directive) {
                    if (directiveName(Directive) == "pragma")
                      for_each(Directive, OnToken);
                  }});
}

static uint64_t hashWithPlacesApart(ArrayRef<StringRef> Tokens) {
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

uint64_t hashTokens(StringRef Preprocessed) {
  std::vector<StringRef> Tokens;
  scanCodeAndPragmas(Preprocessed, [&](const TextToken &Token) { Tokens.push_back(Token.Text); });
  return hashWithPlacesApart(Tokens);
}

uint64_t hashOfNested(uint64_t OfOutermost, uint32_t Ordinal) {
  return joinHashHalves(hexName(withoutPlaces(OfOutermost)) + utostr(Ordinal), OfOutermost);
}

void hashUnit(StringRef Preprocessed, const SourceMap &Map,
              const std::map<unsigned, unsigned> &Functions, UnitRecord &Unit) {
  std::string All;
  std::map<StringRef, std::vector<StringRef>> Declarations;
  auto Function = Functions.begin();
  for (unsigned Begin = 0, End = 0; Begin < Preprocessed.size(); Begin = End) {
    End = Map.passageAround(Begin).second;
    if (Map.inSystemHeader(Begin))
      continue;
    std::vector<StringRef> &Outside = Declarations[Map.pathAt(Begin)];
    scanCodeAndPragmas(Preprocessed.slice(Begin, End), [&](const TextToken &Token) {
      StringRef Text = Token.Text;
      // A build in another folder is the same build.
      if (Text.starts_with("\"") && Map.mayBeFileMacro(Begin, Text.trim('"')))
        Text = Text.substr(Text.rfind('/') + 1).ltrim('"');
      (All += Text) += '\0';
      while (Function != Functions.end() && Function->second <= Begin + Token.Offset)
        ++Function;
      if (Function == Functions.end() || Begin + Token.Offset < Function->first)
        Outside.push_back(Token.Text);
    });
  }
  Unit.TokenHash = std::max<uint64_t>(xxh3_64bits(All), 1);
  for (const auto &[Path, Tokens] : Declarations)
    if (!Tokens.empty())
      Unit.Declarations.push_back({Path.str(), withoutPlaces(hashWithPlacesApart(Tokens))});
}

} // namespace ct
