// Every form becomes a macro whose name is as long as the form, even if it is read as nothing. So
// a statement or an expression starts and ends where it did, and no probe parts a keyword from it.
#include "instrumenter/source/Keywords.h"
#include "formats/configuration/KeywordRule.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

using namespace llvm;

namespace ct {
namespace {

class KeywordRespeller {
public:
  explicit KeywordRespeller(ReadableText &Out) : Out(Out), Written(Out.Text) {
    addTokens(0, Written.size());
    Spent.resize(Tokens.size());
  }

  void addRule(KeywordRule Rule) {
    std::string Keyword = Rule.Parts[0].Text;
    if (Rule.Macro.empty() || !Defined.insert(Keyword).second)
      Rule.Macro.clear();
    else
      Out.Preamble += "#define " + Rule.Macro + " " + Rule.Reads[0] + "\n";
    Rules[Keyword].push_back(std::move(Rule));
  }

  void respell() {
    for (size_t At = 0; At < Tokens.size(); ++At) {
      const auto Candidates = Rules.find(Tokens[At].Text);
      if (Spent[At] || Candidates == Rules.end())
        continue;
      const KeywordRule *Best = nullptr;
      Bounds Longest;
      for (const KeywordRule &Rule : Candidates->second)
        if (Bounds Found = match(Rule, At);
            !Found.empty() && (!Best || Found.back() > Longest.back())) {
          Best = &Rule;
          Longest = std::move(Found);
        }
      if (Best && Best->Macro.empty())
        apply(*Best, Longest);
    }
  }

private:
  using Part = KeywordRule::Part;
  /// The token at which each part of a rule starts, and then the one after the last.
  using Bounds = std::vector<size_t>;

  void addTokens(unsigned Begin, unsigned End) {
    for (TextToken Token : tokensOf(StringRef(Written).slice(Begin, End))) {
      Token.Offset += Begin;
      // A lone quote, as in a comment of assembly, would take the rest of its line with it.
      if (Token.Kind == TokenKind::Punctuation && StringRef("'\"").contains(Token.Text[0]))
        addTokens(Token.Offset + 1, Token.end());
      else
        Tokens.push_back(Token);
    }
  }

  StringRef text(size_t At) const { return At < Tokens.size() ? Tokens[At].Text : ""; }
  bool is(size_t At, TokenKind Kind) const { return At < Tokens.size() && Tokens[At].Kind == Kind; }

  /// Up to a word or a closing bracket there may be assembly, so nothing else is looked at. Up to
  /// any other token, the search stays within a declaration or a statement.
  std::optional<size_t> find(StringRef Last, size_t At) const {
    const size_t Bracket = StringRef(")]}").find(Last);
    const bool IsWord = isAlpha(Last[0]) || Last[0] == '_';
    const StringRef Opening = Bracket != StringRef::npos ? StringRef("([{").substr(Bracket, 1) : "";
    for (unsigned Depth = 0; At < Tokens.size(); ++At) {
      const StringRef Token = text(At);
      if (Token == Last && Depth == 0)
        return At;
      if (!Opening.empty())
        Depth += (Token == Opening) - (Token == Last);
      else if (IsWord)
        continue;
      else if (is_contained({"(", "[", "{"}, Token))
        ++Depth;
      else if (is_contained({")", "]", "}"}, Token) ? Depth-- == 0 : Token == ";" && Depth == 0)
        break;
    }
    return std::nullopt;
  }

  std::optional<size_t> afterOperand(size_t At) const {
    while (is_contained({"-", "+", "~", "!", "&", "sizeof"}, text(At)))
      ++At;
    if (text(At) == "(") {
      const std::optional<size_t> Close = find(")", At + 1);
      return Close ? std::optional(*Close + 1) : std::nullopt;
    }
    if (is(At, TokenKind::Literal) || (is(At, TokenKind::Word) && !Rules.contains(text(At))))
      return At + 1;
    return std::nullopt;
  }

  std::optional<size_t> afterValue(size_t At) const {
    std::optional<size_t> End = afterOperand(At);
    while (End && is_contained({"+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"}, text(*End))) {
      const std::optional<size_t> Next = afterOperand(*End + 1);
      if (!Next)
        break;
      End = Next;
    }
    return End;
  }

  std::optional<size_t> after(ArrayRef<Part> Parts, size_t At) const {
    auto OneIf = [&](bool Fits) { return Fits ? std::optional(At + 1) : std::nullopt; };
    switch (Parts[0].Kind) {
    case Part::Token:
      return OneIf(text(At) == Parts[0].Text);
    case Part::Name:
      return OneIf(is(At, TokenKind::Word));
    case Part::Number:
      return OneIf(is(At, TokenKind::Literal) && isDigit(text(At)[0]));
    case Part::Value:
      return afterValue(At);
    case Part::Anything:
      break;
    }
    return find(Parts[1].Text, At);
  }

  /// Empty if the rule does not fit.
  Bounds match(const KeywordRule &Rule, size_t At) const {
    Bounds Found = {At};
    for (ArrayRef<Part> Rest = Rule.Parts; !Rest.empty(); Rest = Rest.drop_front()) {
      const std::optional<size_t> End = after(Rest, Found.back());
      if (!End)
        return {};
      Found.push_back(*End);
    }
    return Found;
  }

  void apply(const KeywordRule &Rule, const Bounds &Found) {
    size_t GapStart = Found.front();
    auto Read = Rule.Reads.begin();
    for (auto [I, P] : enumerate(Rule.Parts))
      if (P.Stays) {
        replace(GapStart, Found[I], *Read++);
        GapStart = Found[I + 1];
      }
    replace(GapStart, Found.back(), *Read);
  }

  /// Tokens that leave no room for a name stay as they are, and Clang reports them.
  void replace(size_t First, size_t Last, const std::string &Read) {
    if (First == Last)
      return;
    Spent.set(First, Last);
    const unsigned Begin = Tokens[First].Offset, End = Tokens[Last - 1].end();
    auto RunsOn = [&](size_t At) {
      return At < Out.Text.size() &&
             (isAlnum(Out.Text[At]) || StringRef("_$.").contains(Out.Text[At]));
    };
    const unsigned Lead = RunsOn(size_t(Begin) - 1), Margins = Lead + RunsOn(End);
    const std::string Name = macroFor(Read, std::max(End - Begin, Margins) - Margins);
    if (Name.empty() && !Read.empty())
      return;
    std::fill(Out.Text.begin() + Begin, Out.Text.begin() + End, ' ');
    copy(Name, Out.Text.begin() + Begin + Lead);
  }

  /// Empty if there is no name so short.
  std::string macroFor(const std::string &Read, unsigned Width) {
    std::map<std::string, std::string> &Known = Macros[Width];
    if (const auto Found = Known.find(Read); Found != Known.end())
      return Found->second;
    std::string Name = "$" + (Known.empty() ? "" : utohexstr(Known.size()));
    if (Name.size() > Width)
      return "";
    Name.resize(Width, '_');
    Out.Preamble += "#define " + Name + " " + Read + "\n";
    return Known[Read] = Name;
  }

  ReadableText &Out;
  const std::string Written;
  std::vector<TextToken> Tokens;
  BitVector Spent; ///< The tokens that have been replaced.
  StringMap<std::vector<KeywordRule>> Rules;
  StringSet<> Defined;
  std::map<unsigned, std::map<std::string, std::string>> Macros; ///< By width and by what is read.
};

} // namespace

void respellKeywords(const CompilerFacts &Compiler, ReadableText &Out) {
  if (Compiler.Keywords.empty() && Compiler.FamilyKeywords.empty())
    return;
  KeywordRespeller Text(Out);
  for (const auto *Keywords : {&Compiler.Keywords, &Compiler.FamilyKeywords})
    for (const auto &[Written, Read] : *Keywords)
      Text.addRule(cantFail(parseKeywordRule(Written, Read)));
  Text.respell();
}

} // namespace ct
