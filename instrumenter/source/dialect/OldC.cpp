#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// The keywords that C23 added. What else it added is an extension of Clang's C17, or an error.
constexpr StringLiteral KeywordsOfC23 = R"(
#define alignas _Alignas
#define alignof _Alignof
#define bool _Bool
#define constexpr const
#define false ((_Bool)0)
#define nullptr ((void *)0)
#define static_assert _Static_assert
#define thread_local _Thread_local
#define true ((_Bool)1)
#define typeof __typeof__
#define typeof_unqual __typeof_unqual__)";

/// Whether `Word (` is anything but a function of the program's.
bool isOperatorOfC(StringRef Word) {
  return Word.starts_with("_") ||
         is_contained({"alignas", "alignof", "asm",    "case",          "char",    "const",
                       "do",      "double",  "else",   "float",         "for",     "goto",
                       "if",      "inline",  "int",    "long",          "return",  "short",
                       "signed",  "sizeof",  "switch", "static_assert", "typeof",  "typeof_unqual",
                       "bool",    "void",    "while",  "unsigned",      "volatile"},
                      Word);
}

/// `f(a, b) int a;`
bool startsOldDefinition(const Respeller &Text, size_t At) {
  size_t End = At + 2;
  while (Text.isWord(End) && Text[End + 1] == ",")
    End += 2;
  return Text.isWord(End) && Text[End + 1] == ")" && Text.isWord(End + 2) &&
         !Text[End + 2].starts_with("__a") && Text[End + 2] != "asm";
}

/// `static count;`
bool lacksType(const Respeller &Text, size_t At) {
  return is_contained({"static", "extern", "register"}, Text[At - 1]) &&
         (!Text.isWord(At - 2) && Text[At - 2] != "*") &&
         is_contained({";", ",", "("}, Text[At + 1]);
}

/// Whether the unit has an old-style definition, an implicit int or a call with no declaration.
bool holdsOldC(const Respeller &Text) {
  DenseSet<StringRef> Seen;
  int Braces = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    const StringRef Token = Text[At], Before = Text[At - 1];
    Braces += (Token == "{") - (Token == "}");
    if ((Token == "__attribute__" || (Token == "[" && Text[At + 1] == "[")))
      At = Text.partner(At + (Token != "["));
    if (!Text.isWord(At))
      continue;
    const bool IsNew = Seen.insert(Token).second;
    if (IsNew && lacksType(Text, At) && !isOperatorOfC(Token))
      return true;
    if (Text[At + 1] != "(" || isOperatorOfC(Token))
      continue;
    const bool LacksResult = IsNew && is_contained({"", ";", "}"}, Before);
    if (Braces == 0 && (LacksResult || startsOldDefinition(Text, At)))
      return true;
    const bool MayDeclare =
        Before == "*" || (Text.isWord(At - 1) && !is_contained({"return", "else", "do"}, Before));
    if (Braces > 0 && IsNew && !MayDeclare)
      return true;
  }
  return false;
}

} // namespace

void admitOldC(Respeller &Text) {
  const auto Standard = find_if(Text.Out.Flags, [](StringRef Flag) {
    return is_contained({"-std=c2x", "-std=gnu2x"}, Flag);
  });
  if (Standard == Text.Out.Flags.end() || !holdsOldC(Text))
    return;
  Standard->replace(Standard->size() - 2, 2, "17");
  Text.declare(KeywordsOfC23);
  // In C17, `auto x = 1.5` would be an int.
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == "auto" &&
        (Text[At + 2] == "=" || (Text[At + 1] == "const" && Text[At + 3] == "=")))
      Text.respell(At, "__auto_type");
}

} // namespace ct
