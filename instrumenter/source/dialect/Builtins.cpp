#include "instrumenter/source/dialect/KnownBuiltins.h"
#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral IndexPack = R"(
template <template <__typeof__(sizeof 0)...> class To> struct __ct_pack {
  template <class T, T... I> struct of { using type = To<I...>; };
};
template <template <__typeof__(sizeof 0)...> class To, __typeof__(sizeof 0) N> using __ct_indices =
    typename __make_integer_seq<__ct_pack<To>::template of, __typeof__(sizeof 0), N>::type;)";

/// Reads `List<T, __integer_pack(N)...>` and `List<__integer_pack(N)...>`.
void respellIntegerPack(Respeller &Text, size_t At) {
  const size_t Close = Text.partner(At + 1);
  const bool HasType = Text[At - 1] == ",";
  size_t Open = At - 1;
  while (HasType && (Text.isWord(Open - 1) || Text[Open - 1] == "::"))
    --Open;
  Open -= HasType;
  if (Text[Open] != "<" || !Text.isWord(Open - 1) || Text[Close + 1] != "..." ||
      !Text[Close + 2].starts_with(">"))
    return;
  size_t List = Open - 1;
  while (Text[List - 1] == "::")
    List -= Text.isWord(List - 2) ? 2 : 1;
  if (!HasType)
    Text.declare(IndexPack);
  const std::string Start = formatv("{0}<{1}, {2}", HasType ? "__make_integer_seq" : "__ct_indices",
                                    Text.read(List, Open), Text.read(Open + 1, At));
  Text.blank(List, At);
  Text.respell(At, Start);
  Text.blank(Close + 1, Close + 2);
}

/// Reads `__builtin_tgmath(sinf, sin, sinl, (x))` as `sin((x))`.
void respellGenericMath(Respeller &Text, size_t At) {
  size_t End = At + 2;
  while (Text.isWord(End) && Text[End + 1] == ",")
    End += 2;
  if (End < At + 6)
    return;
  Text.respell(At, Text[At + 4]);
  Text.blank(At + 2, End);
}

/// A template may name these. To instantiate it is an error that SFINAE cannot hide.
constexpr StringLiteral UnknownTrait = R"(
template <class... T> struct __ct_unknown_trait {
  static_assert(sizeof...(T) < 0, "this trait is unknown to Clang");
};)";

/// Whether `At` is like `__is_new(_Tp, _Args...)`: a library's use of a trait of a later compiler.
bool looksLikeTrait(const Respeller &Text, size_t At) {
  const auto Starts = [&](StringRef Prefix) { return Text[At].starts_with(Prefix); };
  if (none_of(ArrayRef<StringRef>{"__builtin_", "__is_", "__has_", "__reference_", "__add_",
                                  "__remove_"},
              Starts) ||
      !is_contained({"=", "<", "(", "!", "&&", "||", "return", "requires"}, Text[At - 1]))
    return false;
  for (At += 2; Text[At].size() > 1 && Text[At][0] == '_' && isUpper(Text[At][1]); ++At) {
    // The libraries name a type `_Tp`, a member `_M_size` and a constant `_S_max`.
    if (Text[At].drop_front(2).starts_with("_"))
      return false;
    At += Text[At + 1] == "..." ? 2 : 1;
    if (Text[At] != ",")
      return Text[At] == ")";
  }
  return false;
}

void deferUnknownTrait(Respeller &Text, size_t At) {
  const bool IsType = Text[At - 3] == "using";
  Text.declare(UnknownTrait);
  Text.declareIfMissing(Text[At],
                        formatv("#define {0}(...) {1}::__ct_unknown_trait<__VA_ARGS__>::is",
                                Text[At], IsType ? "typename " : ""));
}

/// The type in `(type) At`, if that is a cast to a type of one word.
StringRef castBefore(const Respeller &Text, size_t At) {
  const bool IsCast = Text[At - 1] == ")" && Text.isWord(At - 2) && Text[At - 3] == "(" &&
                      (!Text.isWord(At - 4) || Text[At - 4] == "return");
  return IsCast && Text[At - 2] != "void" ? Text[At - 2] : "";
}

/// Whether the result of the call at `At` is dropped, cast or tested, so that no overload hangs on
/// its type.
bool hasIdleType(const Respeller &Text, size_t At) {
  const StringRef Before = Text[At - 1], After = Text[Text.partner(At + 1) + 1];
  if (Before == ")" || Before == "!")
    return Before == "!" || After == ";" || !Text.isWord(Text.partner(At - 1) - 1);
  if (Before == "(")
    return After == ")" && is_contained({"if", "while"}, Text[At - 2]);
  return After == ";" && is_contained({";", "{", "}", "else", "do"}, Before);
}

/// GCC's x86 intrinsics are macros that cast a builtin. Clang has few of those, and gives some of
/// them other operands.
void respellIntrinsic(Respeller &Text, size_t At) {
  const StringRef Type = castBefore(Text, At);
  const std::string Macro = ("__ct_as_" + Type).str();
  Text.declare(OpaqueFunction);
  Text.declare(formatv("#define {0}(...) *({1} *)__builtin_ct_opaque(__VA_ARGS__)", Macro, Type));
  Text.respell(At, Macro);
}

/// Takes a builtin that nobody here knows for an int that is not constant, if that can do no harm.
void guessUnknownBuiltin(Respeller &Text, StringRef Name, bool TypeIsIdle) {
  // C has no overloads. But Clang denies having an x86 builtin that needs another processor.
  if (!TypeIsIdle && (Text.Compiler.IsCxx || Name.starts_with("__builtin_ia32_")))
    return;
  Text.declare(OpaqueFunction);
  Text.declareIfMissing(Name, "#define " + Name + "(...) (int)*__builtin_ct_opaque(__VA_ARGS__)");
}

} // namespace

void teachBuiltins(Respeller &Text) {
  std::map<StringRef, bool> TypeIsIdle;
  for (size_t At : Text.reservedWords()) {
    const StringRef Name = Text[At];
    if (Text[At + 1] != "(")
      continue;
    if (const KnownBuiltin *Known = findKnownBuiltin(Name)) {
      Text.declare(Known->Needs);
      Text.declareIfMissing(Name, join(split(Known->Definition, '@'), Name));
    } else if (Name == "__integer_pack") {
      respellIntegerPack(Text, At);
    } else if (Name == "__builtin_tgmath") {
      respellGenericMath(Text, At);
    } else if (Text.Compiler.IsCxx && looksLikeTrait(Text, At)) {
      deferUnknownTrait(Text, At);
    } else if (Text.Compiler.Can.SpeakClangsDialect) {
      continue;
    } else if (Name.starts_with("__builtin_ia32_") && !castBefore(Text, At).empty()) {
      respellIntrinsic(Text, At);
    } else if (Name.starts_with("__builtin_")) {
      TypeIsIdle.try_emplace(Name, true).first->second &= hasIdleType(Text, At);
    }
  }
  for (const auto &[Name, IsIdle] : TypeIsIdle)
    guessUnknownBuiltin(Text, Name, IsIdle);
}

} // namespace ct
