#include "instrumenter/source/WrittenFunctions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

bool isAmong(const TextToken &Token, std::initializer_list<StringRef> Texts) {
  return is_contained(Texts, Token.Text);
}

/// Words that take parentheses and are not a function's name.
bool isDecoration(const TextToken &Word) {
  return isAmong(Word, {"__attribute__", "__attribute", "__declspec", "decltype", "typeof",
                        "__typeof__",    "__typeof",    "alignas",    "_Alignas", "noexcept",
                        "throw",         "requires",    "explicit",   "asm",      "__asm__",
                        "__asm",         "_Atomic",     "void",       "int",      "char",
                        "long",          "short",       "unsigned",   "float",    "double",
                        "bool"});
}

class FunctionScanner {
public:
  explicit FunctionScanner(ArrayRef<TextToken> Tokens) : Tokens(Tokens) {}

  std::vector<WrittenFunction> scan() {
    while (At < Tokens.size()) {
      const TextToken &Token = Tokens[At];
      if (Token.Text == "{")
        openBrace();
      else if (Token.Text == "}")
        closeScope();
      else if (Token.Text == ";")
        endDeclaration();
      else
        readHead();
    }
    return std::move(Found);
  }

private:
  /// What has been read of a declaration.
  struct Head {
    size_t First = 0;
    std::optional<size_t> Name; ///< Its first token.
    size_t NameEnd = 0;
    std::optional<size_t> ScopeWord; ///< `namespace`, `struct` and the like.
    bool Initialised = false, HasMemberInitialisers = false, CannotRun = false;
  };

  /// The index after the bracket that closes the one at `Open`.
  size_t after(size_t Open) const {
    int Depth = 0;
    do
      Depth += isAmong(Tokens[Open], {"(", "[", "{"}) - isAmong(Tokens[Open], {")", "]", "}"});
    while (++Open < Tokens.size() && Depth > 0);
    return Open;
  }

  size_t afterTemplateParameters(size_t Open) const {
    int Depth = 0;
    do {
      const StringRef Text = Tokens[Open].Text;
      Depth += (Text == "<") - (Text == ">") - 2 * (Text == ">>");
      Open = isAmong(Tokens[Open], {"(", "[", "{"}) ? after(Open) : Open + 1;
    } while (Open < Tokens.size() && Depth > 0 && Tokens[Open].Text != ";");
    return Open;
  }

  bool is(size_t Index, StringRef Text) const {
    return Index < Tokens.size() && Tokens[Index].Text == Text;
  }

  void nameFunction(size_t First, size_t End) {
    // A vendor's keyword may have arguments too: `__irq(3) void f(void) __using(1)`.
    if (Now.Name &&
        (!Tokens[*Now.Name].Text.starts_with("__") || Tokens[First].Text.starts_with("__")))
      return;
    while (First > Now.First && (is(First - 1, "~") || is(First - 1, "::") ||
                                 (is(First, "::") && Tokens[First - 1].Kind == TokenKind::Word)))
      --First;
    Now.Name = First;
    Now.NameEnd = End;
  }

  void readHead() {
    const TextToken &Token = Tokens[At];
    size_t Next = At + 1;
    if (Token.Text == "template" && is(Next, "<")) {
      Next = afterTemplateParameters(Next);
    } else if (Token.Text == "<" && Now.ScopeWord && !Now.Name && !Now.Initialised) {
      Next = afterTemplateParameters(At); // `struct A : B<sizeof(T)> {` names no function.
    } else if (Token.Text == "operator") {
      for (++Next; Next < Tokens.size() && !isAmong(Tokens[Next], {"(", ";", "{"});)
        ++Next;
      Next = std::min(Next, Tokens.size());
      nameFunction(At, Next);
    } else if (Token.Text == "(" && is(Next, "*")) {
      // In `void (*handler(int n))(void)`, the name is inside.
    } else if (isAmong(Token, {"(", "["})) {
      Next = after(At);
    } else if (Token.Kind == TokenKind::Word && is(Next, "(") && !is(Next + 1, "*")) {
      if (!isDecoration(Token) && !Now.Initialised && !Now.HasMemberInitialisers)
        nameFunction(At, Next);
    } else if (isAmong(Token, {"namespace", "struct", "class", "union", "enum"})) {
      Now.ScopeWord = At;
    } else if (Token.Text == ":" && At > 0 &&
               isAmong(Tokens[At - 1], {"public", "protected", "private"})) {
      Now = {Next};
    }
    Now.Initialised |= Token.Text == "=";
    Now.HasMemberInitialisers |= Token.Text == ":" && Now.Name;
    Now.CannotRun |= Token.Text == "consteval";
    At = Next;
  }

  void endDeclaration() {
    // An old-style definition declares its parameters between its name and its body.
    if (Now.Name && !is(At - 1, ")"))
      OldStyle = Now;
    Now = {++At};
  }

  void closeScope() {
    if (!Scopes.empty())
      Scopes.pop_back();
    Now = {++At};
  }

  void openBrace() {
    if (At == Now.First && OldStyle)
      Now = *OldStyle;
    const bool IsLinkage =
        At > 1 && Tokens[At - 1].Kind == TokenKind::Literal && is(At - 2, "extern");
    const bool IsMemberValue =
        Now.HasMemberInitialisers && !isAmong(Tokens[At - 1], {")", "}", "..."});
    // In `struct __packed(1) Name {`, a word follows what looked like a function's name.
    const bool IsScope = Now.ScopeWord && (!Now.Name || (Now.Name == *Now.ScopeWord + 1));
    if (!Now.Initialised && (IsLinkage || IsScope))
      return openScope();
    if (Now.Initialised || IsMemberValue || !Now.Name || isAmong(Tokens[At - 1], {"requires"})) {
      At = after(At);
      return;
    }
    const size_t Open = At;
    for (At = after(At); is(At, "catch") && is(At + 1, "(") && is(after(At + 1), "{");)
      At = after(after(At + 1));
    if (!Now.CannotRun)
      Found.push_back({name(), Tokens[Now.First].Offset, Tokens[*Now.Name].Offset,
                       Tokens[Open].Offset, Tokens[At - 1].Offset});
    Now = {At};
    OldStyle.reset();
  }

  void openScope() {
    std::string Name;
    for (size_t I = Now.ScopeWord.value_or(At) + 1;
         I < At && !isAmong(Tokens[I], {":", "<", "final"});)
      if (is(I + 1, "(") || is(I, "["))
        I = after(I + !is(I, "["));
      else
        Name += Tokens[I++].Text;
    Scopes.push_back(Name.empty() ? "" : Name + "::");
    Now = {++At};
  }

  std::string name() const {
    std::string Text = join(Scopes, "");
    for (size_t I = *Now.Name; I < Now.NameEnd; ++I) {
      if (I > *Now.Name && Tokens[I].Kind == TokenKind::Word &&
          Tokens[I - 1].Kind == TokenKind::Word)
        Text += ' ';
      Text += Tokens[I].Text;
    }
    return Text;
  }

  ArrayRef<TextToken> Tokens;
  size_t At = 0;
  Head Now;
  std::optional<Head> OldStyle;
  std::vector<std::string> Scopes;
  std::vector<WrittenFunction> Found;
};

} // namespace

std::vector<WrittenFunction> findWrittenFunctions(ArrayRef<TextToken> Tokens) {
  return FunctionScanner(Tokens).scan();
}

} // namespace ct
