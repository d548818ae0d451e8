#include "analyzer/selection/ChangedBodies.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

/// A whole directive is one token, with its comments and each run of space as one blank.
struct RawToken {
  std::string Text;
  uint32_t Line = 0, Column = 0;
  bool IsSpacedArgument = false; ///< Follows space where a macro may make a string of it.

  bool operator==(const RawToken &Other) const {
    return Text == Other.Text && IsSpacedArgument == Other.IsSpacedArgument;
  }
  bool isDirective() const { return Text.front() == '#'; }
};

bool isOfWord(char C) { return isAlnum(C) || C == '_' || C == '$' || !isASCII(C); }

/// Where the text from `From` has the first of `Ends` that no backslash escapes.
size_t findUnescaped(StringRef Text, size_t From, StringRef Ends) {
  while (From < Text.size() && !Ends.contains(Text[From]))
    From += Text[From] == '\\' ? 2 : 1;
  return std::min(From, Text.size());
}

size_t lengthThrough(StringRef Text, StringRef End, size_t From) {
  return std::min(Text.find(End, From), Text.size() - End.size()) + End.size();
}

size_t lengthOfSpace(StringRef Text) {
  if (Text.starts_with("/*"))
    return lengthThrough(Text, "*/", 2);
  if (Text.starts_with("//")) {
    size_t End = Text.find('\n');
    while (End != StringRef::npos && Text[End - 1] == '\\')
      End = Text.find('\n', End + 1);
    return std::min(End, Text.size());
  }
  return Text.starts_with("\\\n") ? 2 : isSpace(Text.front());
}

/// Operators that touch are one token, so that `a - -b` is not `a--b`.
size_t lengthOfToken(StringRef Text) {
  const char First = Text.front();
  if (First == '"' || First == '\'') {
    const size_t End = findUnescaped(Text, 1, First == '"' ? "\"\n" : "'\n");
    return End + (End < Text.size() && Text[End] == First);
  }
  size_t Length = 1;
  if (isOfWord(First)) {
    while (Length < Text.size() &&
           (isOfWord(Text[Length]) || (isDigit(First) && Text[Length] == '\'')))
      ++Length;
    const StringRef Rest = Text.drop_front(Length);
    if (is_contained<StringRef>({"R", "LR", "uR", "UR", "u8R"}, Text.take_front(Length)) &&
        Rest.starts_with("\"") && Rest.contains('('))
      return lengthThrough(Text, (")" + Rest.drop_front().split('(').first + "\"").str(), Length);
    return Length;
  }
  constexpr StringLiteral Operators = "+-*/%&|^<>=!:.";
  while (Operators.contains(First) && Length < Text.size() && Operators.contains(Text[Length]) &&
         !lengthOfSpace(Text.drop_front(Length)))
    ++Length;
  return Length;
}

/// A closing bracket may end a macro that gives the name of another.
bool mayNameAMacro(StringRef Text) {
  return Text == ")" ||
         (isOfWord(Text.front()) &&
          !is_contained<StringRef>({"if", "for", "while", "switch", "return"}, Text));
}

std::vector<RawToken> rawTokensOf(StringRef Text) {
  std::vector<RawToken> Tokens;
  uint32_t Line = 1, Column = 1;
  unsigned ArgumentDepth = 0;
  bool InDirective = false, AfterSpace = false;
  Text.consume_front("\xef\xbb\xbf");
  while (!Text.empty()) {
    const size_t Space = lengthOfSpace(Text);
    const StringRef Piece = Text.take_front(Space ? Space : lengthOfToken(Text));
    if (!Space && InDirective) {
      Tokens.back().Text += (AfterSpace ? " " : "") + Piece.str();
    } else if (!Space) {
      const bool OpensArguments =
          Piece == "(" && (ArgumentDepth || (!Tokens.empty() && mayNameAMacro(Tokens.back().Text)));
      Tokens.push_back({Piece.str(), Line, Column, AfterSpace && ArgumentDepth});
      if (OpensArguments)
        ++ArgumentDepth;
      else if (ArgumentDepth && Piece == ")")
        --ArgumentDepth;
    }
    InDirective = Piece == "#" || (InDirective && Piece != "\n");
    AfterSpace = Space && (AfterSpace || Piece != "\\\n");
    Line += Piece.count('\n');
    Column = Piece.contains('\n') ? Piece.size() - Piece.rfind('\n') : Column + Piece.size();
    Text = Text.drop_front(Piece.size());
  }
  return Tokens;
}

/// From the brace that `Tokens` start with to its partner; empty if it has none.
ArrayRef<RawToken> takeBraces(ArrayRef<RawToken> Tokens) {
  int Depth = 0;
  for (const auto &[Index, Token] : enumerate(Tokens))
    if ((Depth += (Token.Text == "{") - (Token.Text == "}")) <= 0)
      return Tokens.take_front(Index ? Index + 1 : 0);
  return {};
}

/// The index of its opening brace.
std::optional<size_t> findBody(ArrayRef<RawToken> Tokens, const Function &F) {
  size_t Index =
      partition_point(Tokens,
                      [&](const RawToken &T) {
                        return std::pair(T.Line, T.Column) < std::pair(F.At.Line, F.At.Column);
                      }) -
      Tokens.begin();
  for (int Depth = 0; Index < Tokens.size() && Tokens[Index].Line <= F.EndLine; ++Index) {
    const std::string &Text = Tokens[Index].Text;
    Depth += (Text == "(") - (Text == ")");
    if (!Depth && (Text == ";" || (Text == "=" && Index && Tokens[Index - 1].Text != "operator")))
      break;
    if (Depth || Text != "{")
      continue;
    const ArrayRef<RawToken> Braces = takeBraces(Tokens.drop_front(Index));
    if (Braces.empty())
      break;
    if (Braces.back().Line == F.EndLine)
      return Index;
    Index += Braces.size() - 1; // A member's initialiser.
  }
  return std::nullopt;
}

/// Whether code that never enters the function may depend on its body: the compiler may run it, or
/// take its type from it. `Before` ends at the body.
bool isSeenByCompiler(ArrayRef<RawToken> Before) {
  int Depth = 0;
  for (const RawToken &Token : reverse(Before)) {
    const StringRef Text = Token.Text;
    Depth += (Text == ")" || Text == "}") - (Text == "(" || Text == "{");
    // Braces in a declaration are of a member's initialiser or a default argument.
    const bool EndsABody = Text == "}" && Depth == 1 && &Token != &Before.back() &&
                           (&Token + 1)->Text != "," && (&Token + 1)->Text != "{";
    if (Text == ";" || Depth < 0 || EndsABody)
      break;
    if (!Token.isDirective() && (Text == "auto" || Text.contains_insensitive("constexpr") ||
                                 Text.contains_insensitive("consteval")))
      return true;
  }
  return false;
}

/// Conditionals that begin and end in the body do not.
bool hasLastingDirective(ArrayRef<RawToken> Body) {
  int Depth = 0;
  for (const RawToken &Token : Body) {
    if (Token.Text == "_Pragma")
      return true;
    if (!Token.isDirective())
      continue;
    const StringRef Name = StringRef(Token.Text).drop_front().ltrim();
    if (Name.starts_with("if"))
      ++Depth;
    else if (!Depth || !(Name.starts_with("el") || Name.starts_with("endif")))
      return true;
    Depth -= Name.starts_with("endif");
  }
  return Depth != 0;
}

} // namespace

BodyChanges changedBodies(StringRef Built, StringRef Other, ArrayRef<const Function *> Functions) {
  const std::vector<RawToken> BuiltTokens = rawTokensOf(Built), OtherTokens = rawTokensOf(Other);
  const auto SetsTheLine = [](const RawToken &Token) {
    const StringRef Name = StringRef(Token.Text).drop_front().ltrim();
    return Token.isDirective() && !Name.empty() && (Name.starts_with("line") || isDigit(Name[0]));
  };
  // The compiler then counts lines in another way.
  if (Built.contains('\r') || any_of(BuiltTokens, SetsTheLine))
    Functions = {};
  std::map<size_t, Location> Bodies;
  for (const Function *F : Functions)
    // A lambda outside functions is part of an initialiser, which the compiler may work out.
    if (!F->IsInitialiser && !StringRef(F->Name).contains('@'))
      if (const std::optional<size_t> Brace = findBody(BuiltTokens, *F))
        Bodies.emplace(*Brace, F->At);

  BodyChanges Changes;
  ArrayRef<RawToken> Ours = BuiltTokens, Theirs = OtherTokens;
  const auto GiveUp = [&](StringRef Reason) {
    Changes.OtherLine = !Ours.empty() ? Ours.front().Line : Built.count('\n') + 1;
    Changes.OtherReason = Reason;
    return Changes;
  };
  while (!Ours.empty() || !Theirs.empty()) {
    if (Ours.empty() || Theirs.empty() || Ours.front() != Theirs.front())
      return GiveUp("the change is outside the bodies of the measured functions");
    const size_t Index = BuiltTokens.size() - Ours.size();
    const auto Body = Bodies.find(Index);
    const bool IsBody = Body != Bodies.end();
    const ArrayRef<RawToken> Old = IsBody ? takeBraces(Ours) : Ours.take_front(),
                             New = IsBody ? takeBraces(Theirs) : Theirs.take_front();
    if (Old != New) {
      if (New.empty() || hasLastingDirective(Old) || hasLastingDirective(New))
        return GiveUp("the changed function holds directives or braces that reach beyond it");
      if (isSeenByCompiler(ArrayRef(BuiltTokens).take_front(Index)))
        return GiveUp("the compiler may run the changed function, or take a type from it");
      Changes.Extents.emplace_back(Body->second, Location{0, Old.back().Line, Old.back().Column});
    }
    Ours = Ours.drop_front(Old.size());
    Theirs = Theirs.drop_front(New.size());
  }
  return Changes;
}

} // namespace ct
