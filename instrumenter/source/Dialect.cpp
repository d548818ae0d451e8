#include "instrumenter/source/Dialect.h"
#include "instrumenter/source/Keywords.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

enum Language : uint8_t { C = 1, Cxx = 2, Both = C | Cxx };

/// What Clang reads in place of something that only other compilers know.
struct Respelling {
  Language In;
  StringLiteral Written;       ///< Tokens, of which the first is a word.
  StringLiteral Before;        ///< The token that must come next, if any.
  StringLiteral Read;          ///< If it is longer than Written, that must be one word.
  StringLiteral Declares = ""; ///< What Read needs in the preamble.
};

constexpr StringLiteral IndexPack = R"(
template <template <__typeof__(sizeof 0)...> class To> struct __ct_pack {
  template <class T, T... I> struct of { using type = To<I...>; };
};
template <template <__typeof__(sizeof 0)...> class To, __typeof__(sizeof 0) N> using __ct_indices =
    typename __make_integer_seq<__ct_pack<To>::template of, __typeof__(sizeof 0), N>::type;)";

/// The first row that fits is used. An expression must start and end where it did, as probes go
/// around it.
constexpr Respelling Respellings[] = {
    // A _Generic may list these beside the standard types that stand in for them.
    {C, "_Float32", ":", "struct __ct_f32 *"},
    {C, "_Float64", ":", "struct __ct_f64 *"},
    {C, "_Float32x", ":", "struct __ct_f32x *"},
    {C, "_Float64x", ":", "struct __ct_f64x *"},
    {C, "_Float128", ":", "struct __ct_f128 *"},
    // The C library declares these itself for a compiler that lacks them.
    {Both, "_Float32", "", "float"},
    {Both, "_Float64", "", "double"},
    {Both, "_Float32x", "", "double"},
    {Both, "_Float64x", "", "long double"},
    {Both, "_Float128", "", "long double"},
    {Both, "__float80", "", "long double"},
    {C, "_Decimal32", "", "float"},
    {C, "_Decimal64", "", "double"},
    {C, "_Decimal128", "", "long double"},
    {Both, "__int24", "", "long"},
    {Both, "__uint24", "", "unsigned long"},
    // Address spaces.
    {C, "__flash", "", ""},
    {C, "__flash1", "", ""},
    {C, "__flash2", "", ""},
    {C, "__flash3", "", ""},
    {C, "__flash4", "", ""},
    {C, "__flash5", "", ""},
    {C, "__memx", "", ""},
    {C, "__seg_fs", "", ""},
    {C, "__seg_gs", "", ""},
    // GCC applies __atomic_load and its kin to _Atomic objects, and Clang only to plain ones.
    {C, "_Atomic", "(", "__typeof__"},
    {C, "_Atomic", "", "volatile"},
    // Attributes that take other arguments in Clang. It skips those that it does not know.
    {Both, "__malloc__", "(", "__ct_skip"},
    // These have the type of their arguments.
    {Both, "__builtin_shuffle(", "", "("},
    {Both, "__builtin_speculation_safe_value(", "", "("},
    {Cxx, "_Index_tuple<__integer_pack(_Num)...>", "", "__ct_indices<_Index_tuple, _Num>",
     IndexPack},
    {Cxx, "integer_sequence<_Tp, __integer_pack(_Num)...>", "",
     "__make_integer_seq<integer_sequence,_Tp,_Num>"},
    {Cxx, "integer_sequence<_Tp, __integer_pack(_Tp(_Num))...>", "",
     "__make_integer_seq<integer_sequence,_Tp,_Num>"},
};

/// Suffixes of floating literals, for the types above.
constexpr std::pair<StringLiteral, StringLiteral> FloatSuffixes[] = {
    {"f32", "f"}, {"f64", ""}, {"f32x", ""}, {"f64x", "L"}, {"f128", "L"},
    {"df", "f"},  {"dd", ""},  {"dl", "L"},  {"w", "L"},    {"d", ""}};

/// The user's compiler has acted on these, and Clang must not act on them again.
constexpr StringLiteral SpentPragmas[] = {"once",          "push_macro", "pop_macro", "poison",
                                          "system_header", "dependency", "error",     "warning",
                                          "message",       "diagnostic", "__debug"};

constexpr StringLiteral CommonFlags[] = {
    "-undef", "-nostdinc",
    // This also silences what Clang alone makes an error by default, such as implicit int.
    "-Wno-everything", "-ferror-limit=0", "-fno-spell-checking", "-fheinous-gnu-extensions",
    "-flax-vector-conversions=all", "-fbracket-depth=100000", "-ftemplate-depth=4096",
    "-fconstexpr-depth=4096", "-fconstexpr-steps=100000000"};

/// The same floating literal with zeros in front.
std::string widened(std::string Number, size_t Size) {
  const size_t Digits = StringRef(Number).starts_with_insensitive("0x") ? 2 : 0;
  return Number.insert(Digits, Size - Number.size(), '0');
}

class Respeller {
public:
  Respeller(StringRef Preprocessed, const CompilerFacts &Compiler, ReadableText &Out)
      : Compiler(Compiler), Out(Out) {
    const auto AddToken = [&](const TextToken &Token) { Tokens.push_back(Token); };
    const auto OnDirective = [&](ArrayRef<TextToken> Directive) { blankIfSpent(Directive); };
    scanText(Preprocessed, {AddToken, OnDirective});
  }

  void respell() {
    for (const Respelling &Row : Respellings)
      if ((Row.In & (Compiler.IsCxx ? Cxx : C)) && !Compiler.Keywords.count(Row.Written.str())) {
        std::vector<TextToken> Pattern = tokensOf(Row.Written);
        Rules[Pattern.front().Text].push_back({&Row, Pattern, ""});
      }
    for (ArrayRef<TextToken> Rest = Tokens; !Rest.empty(); Rest = Rest.drop_front()) {
      if (Rest.front().Kind == TokenKind::Literal)
        respellSuffix(Rest.front());
      else if (Rest.front().Text == "__builtin_tgmath")
        respellGenericMath(Rest);
      else if (Rest.front().Kind == TokenKind::Word)
        applyRules(Rest);
    }
  }

private:
  struct Rule {
    const Respelling *Row;
    std::vector<TextToken> Pattern;
    std::string Read; ///< Set at its first use.
  };

  void overwrite(unsigned Begin, unsigned End, StringRef With = "") {
    std::fill(Out.Text.begin() + Begin, Out.Text.begin() + End, ' ');
    copy(With, Out.Text.begin() + Begin);
  }

  void blankIfSpent(ArrayRef<TextToken> Directive) {
    const auto Spent = [](const TextToken &Word) { return is_contained(SpentPragmas, Word.Text); };
    if (directiveName(Directive) != "pragma" || any_of(Directive.take_front(4), Spent))
      overwrite(Directive.front().Offset, Directive.back().end());
  }

  void applyRules(ArrayRef<TextToken> Rest) {
    const auto Found = Rules.find(Rest.front().Text);
    const StringRef Next = Rest.size() > 1 ? Rest[1].Text : "";
    if (Found == Rules.end())
      return Next == "(" ? declareIfUnknownBuiltin(Rest.front().Text) : void();
    // `typedef float _Float32;` shows that this compiler does not have the type either.
    if (Next == ";" && Rest.front().Text.starts_with("_Float"))
      return Rules.erase(Found);
    for (Rule &Candidate : Found->second) {
      const size_t Size = Candidate.Pattern.size();
      const auto Same = [](const TextToken &A, const TextToken &B) { return A.Text == B.Text; };
      if (Size < Rest.size() &&
          std::equal(Rest.begin(), Rest.begin() + Size, Candidate.Pattern.begin(), Same) &&
          (Candidate.Row->Before.empty() || Candidate.Row->Before == Rest[Size].Text))
        return overwrite(Rest.front().Offset, Rest[Size - 1].end(), readFor(Candidate));
    }
  }

  /// In C, Clang does the same by itself.
  void declareIfUnknownBuiltin(StringRef Name) {
    // Clang denies having a vector builtin that needs another processor, yet will not redeclare it.
    if (Compiler.IsCxx && Name.starts_with("__builtin_") && !Name.starts_with("__builtin_ia32_") &&
        Builtins.insert(Name).second)
      Out.Preamble +=
          formatv("#if __is_identifier({0}) && !__has_builtin({0})\nint {0}(...);\n#endif\n", Name);
  }

  /// Text that would not fit goes into a macro with a short name.
  StringRef readFor(Rule &Used) {
    const Respelling &Row = *Used.Row;
    if (!Used.Read.empty() || Row.Read.empty())
      return Used.Read;
    Out.Preamble += (Row.Declares + "\n").str();
    Used.Read = Row.Read;
    if (Row.Read.size() > Row.Written.size()) {
      Used.Read = formatv("_Ct{0}", &Row - Respellings);
      Used.Read.resize(Row.Written.size(), '_');
      Out.Preamble += formatv("#define {0} {1}\n", Used.Read, Row.Read);
    }
    return Used.Read;
  }

  void respellSuffix(const TextToken &Literal) {
    const StringRef Text = Literal.Text;
    if (!isDigit(Text.front()) && Text.front() != '.')
      return;
    if (Text.find_first_of(Text.starts_with_insensitive("0x") ? "pP" : ".eE") == StringRef::npos)
      return;
    for (const auto &[Suffix, Read] : FloatSuffixes) {
      const StringRef Number = Text.drop_back(std::min(Suffix.size(), Text.size() - 1));
      // In C++, 1.5d may be a literal of the user's.
      if (Text.ends_with_insensitive(Suffix) && (isDigit(Number.back()) || Number.back() == '.') &&
          (!Compiler.IsCxx || Suffix.size() > 2))
        return overwrite(Literal.Offset, Literal.end(),
                         widened((Number + Read).str(), Text.size()));
    }
  }

  /// Reads `__builtin_tgmath(sinf, sin, sinl, (x))` as `sin((x))`.
  void respellGenericMath(ArrayRef<TextToken> Call) {
    size_t End = 2;
    while (End + 1 < Call.size() && Call[End].Kind == TokenKind::Word && Call[End + 1].Text == ",")
      End += 2;
    if (End < 6 || Call[4].Text.size() > Call[0].Text.size())
      return;
    overwrite(Call[0].Offset, Call[0].end(), Call[4].Text);
    overwrite(Call[2].Offset, Call[End - 1].end());
  }

  const CompilerFacts &Compiler;
  ReadableText &Out;
  std::vector<TextToken> Tokens;
  StringMap<std::vector<Rule>> Rules;
  StringSet<> Builtins;
};

} // namespace

ReadableText makeReadable(StringRef Preprocessed, const CompilerFacts &Compiler) {
  ReadableText Out;
  Out.Text = Preprocessed;
  Respeller Text(Preprocessed, Compiler, Out);
  if (!Compiler.Can.SpeakClangsDialect)
    Text.respell();
  respellKeywords(Compiler.Keywords, Out);

  Out.Flags = {"-x", Compiler.IsCxx ? "c++" : "c"};
  if (!Compiler.Triple.empty())
    Out.Flags.push_back("--target=" + Compiler.Triple);
  for (StringRef Flag : CommonFlags)
    Out.Flags.push_back(Flag.str());
  append_range(Out.Flags, Compiler.ParseFlags);
  return Out;
}

} // namespace ct
