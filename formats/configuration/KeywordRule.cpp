#include "formats/configuration/KeywordRule.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

using KeywordPart = KeywordRule::Part;

constexpr std::pair<StringLiteral, KeywordPart::Class> Placeholders[] = {
    {"<name>", KeywordPart::Name},
    {"<number>", KeywordPart::Number},
    {"<value>", KeywordPart::Value},
    {"...", KeywordPart::Anything}};

bool continuesWord(char C) { return isAlnum(C) || C == '_' || C == '$'; }

/// The C token or the placeholder that `Text` starts with.
StringRef firstPiece(StringRef Text) {
  if (isDigit(Text[0]))
    return Text.take_while([](char C) { return continuesWord(C) || C == '.'; });
  if (continuesWord(Text[0]))
    return Text.take_while(continuesWord);
  static const Regex Longer(R"(^(<[[:alpha:]]+>|\.\.\.|"([^"\]|\\.)*"|'([^'\]|\\.)*'|)"
                            R"(<<=?|>>=?|->|\+\+|--|&&|\|\||::|[-+*/%&|^<>=!]=))");
  SmallVector<StringRef> Found;
  return Longer.match(Text, &Found) ? Found[0] : Text.take_front();
}

Expected<std::vector<KeywordPart>> splitIntoParts(StringRef Text) {
  std::vector<KeywordPart> Parts;
  while (!(Text = Text.ltrim()).empty()) {
    StringRef Piece = firstPiece(Text);
    Text = Text.drop_front(Piece.size());
    const auto *Known = find_if(Placeholders, [&](const auto &P) { return P.first == Piece; });
    if (Known != std::end(Placeholders))
      Parts.push_back({Known->second, Piece.str()});
    else if (Piece.starts_with("<") && Piece.ends_with(">"))
      return createStringError("'" + Piece + "' is not one of <name>, <number>, <value> and ...");
    else if (Piece == "<" &&
             is_contained({"name", "number", "value"}, Text.ltrim().take_while(continuesWord)))
      return createStringError("write <" + Text.ltrim().take_while(continuesWord) +
                               "> with both brackets and no spaces");
    else
      Parts.push_back({KeywordPart::Token, Piece.str()});
  }
  return Parts;
}

bool isWordPart(const KeywordPart &P) {
  return P.Kind == KeywordPart::Token && continuesWord(P.Text[0]);
}

/// `name`, `name(a, b)` or `name(a, ...)`.
bool isMacroHead(ArrayRef<KeywordPart> Parts) {
  std::string Shape;
  for (const KeywordPart &P : Parts)
    Shape += isWordPart(P) && !isDigit(P.Text[0]) ? "w" : P.Text;
  return Regex(R"(^w(\((w,)*w?(\.\.\.)?\))?$)").match(Shape) && !Shape.ends_with(",)");
}

bool bracketsPair(ArrayRef<KeywordPart> Parts) {
  std::string Due;
  for (const KeywordPart &P : Parts) {
    if (size_t Kind = StringRef("([{").find(P.Text[0]); Kind != StringRef::npos)
      Due += ")]}"[Kind];
    else if (!StringRef(")]}").contains(P.Text[0]))
      continue;
    else if (!Due.ends_with(P.Text))
      return false;
    else
      Due.pop_back();
  }
  return Due.empty();
}

Error checkPattern(ArrayRef<KeywordPart> Parts, StringRef Written) {
  auto Fault = [&](const Twine &Cause) { return createStringError("'" + Written + "' " + Cause); };
  if (any_of(Parts, [](const KeywordPart &P) { return P.Text == "#"; }))
    return Fault("is a directive; Clang skips the pragmas that it does not know");
  if (Parts.empty() || isDigit(Parts[0].Text[0]) ||
      !(isWordPart(Parts[0]) || Parts[0].Text == "@" || Parts[0].Text == "["))
    return Fault("must start with the keyword");
  if (!bracketsPair(Parts))
    return Fault("has a bracket without its partner; in a [list], quote what holds a comma");
  if (Parts.back().Text == ":" || (Parts.size() > 1 && Parts[1].Text == ":"))
    return Fault("holds a colon; in `keyword: what to read`, put a space after it");
  if (all_of(Parts,
             [](const KeywordPart &P) { return isWordPart(P) || P.Text == "," || P.Text == ";"; }))
    return Fault("is not one keyword; write a list as [__near, __far], and a keyword with an "
                 "operand as `interrupt <number>`");
  for (auto [I, P] : enumerate(Parts))
    if (P.Kind == KeywordPart::Anything &&
        (I + 1 == Parts.size() || Parts[I + 1].Kind != KeywordPart::Token))
      return Fault("does not say what ends the '...'; write it as in `__asm ... __endasm`");
  return Error::success();
}

/// Finds the parts that `Read` repeats, and shares its other text out among the gaps between them.
Error alignRead(KeywordRule &Rule, std::vector<KeywordPart> Read) {
  std::vector<KeywordPart> &Parts = Rule.Parts;
  size_t Limit = Parts.size();
  for (; Limit > 1 && !Read.empty() && Read.back().Kind == KeywordPart::Token &&
         Read.back().Text == Parts[Limit - 1].Text;
       Read.pop_back())
    Parts[--Limit].Stays = true;

  size_t GapStart = 0;
  std::string Text;
  auto CloseGap = [&](size_t End) -> Error {
    if (!Text.empty() && End == GapStart)
      return createStringError("'" + StringRef(Text).rtrim() +
                               "' has no token of the pattern to stand in for");
    Rule.Reads.push_back(std::exchange(Text, ""));
    GapStart = End + 1;
    return Error::success();
  };
  for (const KeywordPart &P : Read) {
    if (P.Kind == KeywordPart::Token) {
      Text += P.Text + " ";
      continue;
    }
    size_t Same = GapStart;
    while (Same < Limit && Parts[Same].Kind != P.Kind)
      ++Same;
    if (Same >= Limit)
      return createStringError("what is read has a " + P.Text +
                               " that the pattern lacks, or has in another order");
    Parts[Same].Stays = true;
    if (Error Failure = CloseGap(Same))
      return Failure;
  }
  if (Error Failure = CloseGap(Limit))
    return Failure;
  Rule.Reads.resize(Rule.Reads.size() + Parts.size() - Limit);
  return Error::success();
}

} // namespace

Expected<KeywordRule> parseKeywordRule(StringRef Written, StringRef Read) {
  if (!isASCII(Written))
    return createStringError("'" + Written + "' holds a character that is not ASCII; type it anew");
  KeywordRule Rule;
  if (Error Failure = splitIntoParts(Written).moveInto(Rule.Parts))
    return Failure;

  if (isMacroHead(Rule.Parts)) {
    for (const KeywordPart &P : Rule.Parts)
      Rule.Macro += P.Text;
    if (Rule.Parts.size() > 1)
      Rule.Parts = {Rule.Parts[0], Rule.Parts[1], {KeywordPart::Anything}, Rule.Parts.back()};
    Rule.Reads = {Read.str()};
    std::replace(Rule.Reads[0].begin(), Rule.Reads[0].end(), '\n', ' ');
    return Rule;
  }

  if (Error Failure = checkPattern(Rule.Parts, Written))
    return Failure;
  Expected<std::vector<KeywordPart>> ReadParts = splitIntoParts(Read);
  if (!ReadParts)
    return ReadParts.takeError();
  if (Error Failure = alignRead(Rule, std::move(*ReadParts)))
    return Failure;
  return Rule;
}

} // namespace ct
