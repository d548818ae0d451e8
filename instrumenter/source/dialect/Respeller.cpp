#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

using namespace llvm;

namespace ct {
namespace {

/// The user's compiler has acted on these, and Clang must not act on them again.
constexpr StringLiteral SpentPragmas[] = {"once",          "push_macro", "pop_macro", "poison",
                                          "system_header", "dependency", "error",     "warning",
                                          "message",       "diagnostic", "__debug"};

/// Libraries count on what Clang forgives in a system header, so all the text is made one.
constexpr StringLiteral SystemMarker = "# 1 \"\" 3";

/// GCC leaves all but the ends of a long file as `#embed "." __gnu__::__base64__("...", "...")`.
std::optional<std::string> embeddedBytes(ArrayRef<TextToken> Directive) {
  std::string Encoded;
  for (const TextToken &Token :
       Directive.drop_until([](const TextToken &Token) { return Token.Text.contains("base64"); }))
    if (Token.Kind == TokenKind::Literal)
      Encoded += Token.Text.trim('"');
  std::vector<char> Bytes;
  if (errorToBool(decodeBase64(Encoded, Bytes)) || Bytes.empty())
    return std::nullopt;
  return std::string(Bytes.begin(), Bytes.end());
}

} // namespace

Respeller::Respeller(StringRef Preprocessed, const CompilerFacts &Compiler, ReadableText &Out)
    : Compiler(Compiler), Out(Out) {
  Out.Text = Preprocessed;
  const auto OnToken = [&](const TextToken &Token) {
    if (Token.Text.starts_with("_") &&
        (Compiler.Keywords.empty() || !Compiler.Keywords.count(Token.Text.str())))
      Reserved.push_back(Tokens.size());
    Tokens.push_back(Token);
  };
  const auto OnDirective = [&](ArrayRef<TextToken> Directive) { respellDirective(Directive); };
  scanText(Preprocessed, {OnToken, OnDirective});
}

void Respeller::respellDirective(ArrayRef<TextToken> Directive) {
  const unsigned Begin = Directive.front().Offset, End = Directive.back().end();
  const auto Spent = [](const TextToken &Word) { return is_contained(SpentPragmas, Word.Text); };
  if (directiveName(Directive) == "embed") {
    // One that cannot be decoded is left for Clang to refuse.
    if (std::optional<std::string> Bytes = embeddedBytes(Directive)) {
      const std::string Path = "/" + utostr(Out.Embedded.size());
      Out.Embedded[Path] = std::move(*Bytes);
      overwrite(Begin, End, "#embed \"" + Path + "\"");
    }
  } else if (directiveName(Directive) != "pragma" || any_of(Directive.take_front(4), Spent)) {
    overwrite(Begin, End, Begin == 0 && End >= SystemMarker.size() ? SystemMarker : "");
    // Clang works around the faults of some versions of libstdc++.
    if (Directive.size() == 4 && Directive[1].Text == "define" &&
        Directive[2].Text == "__GLIBCXX__")
      declare("#define __GLIBCXX__ " + Directive[3].Text);
  }
}

size_t Respeller::partner(size_t At) const {
  const auto Nesting = [&](size_t Token) {
    const StringRef Text = (*this)[Token];
    return is_contained({"(", "[", "{", "<%"}, Text) - is_contained({")", "]", "}", "%>"}, Text);
  };
  const int Step = Nesting(At);
  for (int Depth = 0; At < size(); At += Step)
    if ((Depth += Nesting(At)) == 0)
      return At;
  return size();
}

std::string Respeller::read(size_t Begin, size_t End) const {
  std::string Read;
  for (const TextToken &Token : ArrayRef(Tokens).slice(Begin, End - Begin)) {
    // The scanner splits C++'s own operators, such as `<=>`.
    if (Token.SpaceBefore && !Read.empty())
      Read += ' ';
    Read.append(Out.Text, Token.Offset, Token.Text.size());
  }
  return Read;
}

std::vector<size_t> Respeller::reservedWords() const {
  std::vector<size_t> Intact;
  copy_if(Reserved, std::back_inserter(Intact), [&](size_t At) {
    return StringRef(Out.Text).substr(Tokens[At].Offset).starts_with(Tokens[At].Text);
  });
  return Intact;
}

void Respeller::overwrite(unsigned Begin, unsigned End, StringRef With) {
  assert(With.size() <= End - Begin && "the next token would move");
  std::fill(Out.Text.begin() + Begin, Out.Text.begin() + End, ' ');
  copy(With, Out.Text.begin() + Begin);
}

void Respeller::respell(size_t At, const Twine &With) {
  const TextToken &Token = Tokens[At];
  std::string Read = With.str();
  // Only a name may fall short: an expression must end where the token does.
  const bool IsName = all_of(Read, [](char C) { return isAlnum(C) || C == '_'; });
  if (Read.size() > Token.Text.size() || (!IsName && Read.size() < Token.Text.size())) {
    std::string &Name = MacroNames[Read + " " + utostr(Token.Text.size())];
    if (Name.empty()) {
      Name = "_Q" + utohexstr(MacroNames.size());
      if (Name.size() > Token.Text.size())
        return Name.clear(); // Clang will refuse the token.
      Name.resize(Token.Text.size(), '_');
      Out.Preamble += "#define " + Name + " " + Read + "\n";
    }
    Read = Name;
  }
  overwrite(Token.Offset, Token.end(), Read);
}

void Respeller::blank(size_t Begin, size_t End) {
  for (const TextToken &Token : ArrayRef(Tokens).slice(Begin, End - Begin))
    overwrite(Token.Offset, Token.end());
}

void Respeller::declare(const Twine &Lines) {
  if (const std::string Text = Lines.str(); Declared.insert(Text).second)
    Out.Preamble += Text + "\n";
}

void Respeller::declareIfMissing(StringRef Name, const Twine &Lines) {
  declare("#if !defined " + Name + "\n#if __is_identifier(" + Name + ") && !__has_builtin(" + Name +
          ")\n" + Lines + "\n#endif\n#endif");
}

} // namespace ct
