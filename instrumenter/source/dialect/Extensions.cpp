#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// What Clang reads in place of a word that only GCC knows, or that means something else there.
struct Extension {
  StringLiteral Written;
  StringLiteral Read;
  StringLiteral Before = ""; ///< The token that must come next, if any.
};

/// The first row that fits is used.
constexpr Extension CommonExtensions[] = {
    {"__float80", "long double"},
    {"__int24", "long"},
    {"__uint24", "unsigned long"},
    {"__builtin_sysv_va_list", "__builtin_va_list"},
    {"__seg_fs", ""},
    {"__seg_gs", ""},
    // Attributes that take other arguments in Clang. It skips those that it does not know.
    {"__malloc__", "__ct_skip", "("},
};

constexpr Extension ExtensionsOfC[] = {
    // Address spaces.
    {"__flash", ""},
    {"__flash1", ""},
    {"__flash2", ""},
    {"__flash3", ""},
    {"__flash4", ""},
    {"__flash5", ""},
    {"__flashx", ""},
    {"__memx", ""},
    // GCC applies __atomic_load and its kin to _Atomic objects, and Clang only to plain ones.
    {"_Atomic", "__typeof__", "("},
    {"_Atomic", "volatile"},
};

bool respellByTable(Respeller &Text, size_t At, ArrayRef<Extension> Table) {
  for (const Extension &Row : Table)
    if (Row.Written == Text[At] && (Row.Before.empty() || Row.Before == Text[At + 1])) {
      Text.respell(At, Row.Read);
      return true;
    }
  return false;
}

/// Clang takes a lambda's attributes only before `mutable` and `constexpr`.
void blankLateLambdaAttribute(Respeller &Text, size_t At) {
  if (Text[At] != "__attribute__" || !is_contained({"mutable", "constexpr"}, Text[At - 1]))
    return;
  if (const size_t End = Text.partner(At + 1) + 1; is_contained({"{", "->", "noexcept"}, Text[End]))
    Text.blank(At, End);
}

/// Clang takes `[[likely]]` before a case, but not before a label that `goto` leads to.
void blankLikelihoodOfLabels(Respeller &Text) {
  for (size_t Open = 0; Open < Text.size(); ++Open) {
    if (Text[Open] != "[" || Text[Open + 1] != "[" ||
        !is_contained({"likely", "unlikely", "__likely__", "__unlikely__"}, Text[Open + 2]))
      continue;
    const size_t End = Text.partner(Open) + 1;
    size_t Label = End;
    while (Text[Label] == "[")
      Label = Text.partner(Label) + 1;
    if (Text[Label] != "default" && Text.isWord(Label) && Text[Label + 1] == ":")
      Text.blank(Open, End);
  }
}

/// Reads C23's `(static int){1}` as `(int){1}`.
void blankStorageOfLiterals(Respeller &Text) {
  for (size_t Open = 0; Open < Text.size(); ++Open) {
    if (Text[Open] != "(" || (Text.isWord(Open - 1) && Text[Open - 1] != "return"))
      continue;
    for (size_t At = Open + 1;
         is_contained({"static", "constexpr", "thread_local", "_Thread_local", "const"}, Text[At]);
         ++At)
      if (Text[At] != "const" && Text[Text.partner(Open) + 1] == "{")
        Text.respell(At, Text[At] == "constexpr" ? "const" : "");
  }
}

} // namespace

void respellExtensions(Respeller &Text) {
  for (size_t At : Text.reservedWords()) {
    if (respellByTable(Text, At, CommonExtensions))
      continue;
    if (Text.Compiler.IsCxx)
      blankLateLambdaAttribute(Text, At);
    else
      respellByTable(Text, At, ExtensionsOfC);
  }
  if (Text.Compiler.IsCxx)
    blankLikelihoodOfLabels(Text);
  else
    blankStorageOfLiterals(Text);
}

} // namespace ct
