#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

struct FloatType {
  StringLiteral Name;
  StringLiteral LiteralSuffix, BuiltinSuffix;
  /// The suffix of literals and builtins, for a type of Clang's that holds every value.
  StringLiteral WiderLiteral, WiderBuiltin;
  /// Clang's type of the same format, if it lacks this one.
  StringLiteral Like = "";
};

constexpr FloatType FloatTypes[] = {
    {"_Float16", "f16", "f16", "f", "f"},
    {"__bf16", "bf16", "f16b", "f", "f"},
    {"_Float32", "f32", "f32", "f", "f", "float"},
    {"_Float64", "f64", "f64", "", "", "__ct_binary64"},
    {"_Float32x", "f32x", "f32x", "", "", "__ct_binary64"},
    {"_Float64x", "f64x", "f64x", "L", "l", "long double"},
    {"_Float128", "f128", "f128", "Q", "l", "__typeof__(1.Q)"},
    {"_Decimal32", "df", "d32", "f", "f", "float"},
    {"_Decimal64", "dd", "d64", "", "", "__ct_binary64"},
    {"_Decimal128", "dl", "d128", "L", "l", "__typeof__(1.Q)"},
    {"__float128", "", "q", "", "l"},
};

/// On AVR a double may have 32 bits.
constexpr StringLiteral Binary64 =
    "typedef __typeof__(__builtin_choose_expr(sizeof 1. == 8, 1., 1.L)) __ct_binary64;";

/// Among overloads GCC prefers a type of equal rank, and <format> counts on that for __float128.
constexpr StringLiteral CharsOfFloat128 = R"(
#if __cplusplus > 201703
namespace std {
struct to_chars_result;
template <class T, class... Format> requires __is_same(T, decltype(1.Q))
to_chars_result to_chars(char *, char *, T, Format...) noexcept;
}
#endif)";

/// The functions of <math.h> and <complex.h> by their results, where the name does not show it.
constexpr StringLiteral IntegerFunctions[] = {"ilogb", "lrint", "llrint",  "lround", "llround",
                                              "isinf", "isnan", "signbit", "finite"};
constexpr StringLiteral RealFunctions[] = {"cabs", "carg", "creal", "cimag",   "cbrt",
                                           "ceil", "cos",  "cosh",  "copysign"};

/// A processor's builtins have a prefix, as in `ia32_pandq`.
bool isMathFunction(StringRef Name) { return !Name.contains('_') || Name == "huge_val"; }

bool isComplexKeyword(StringRef Word) {
  return is_contained({"_Complex", "__complex__", "__complex"}, Word);
}

class FloatRespeller {
public:
  explicit FloatRespeller(Respeller &Text) : Text(Text) {}

  void run() {
    for (size_t At : Text.reservedWords()) {
      if (Text[At].starts_with("_Float") || Text[At].starts_with("_Decimal"))
        respellType(At);
      else if (Text[At].starts_with("__builtin_"))
        teachBuiltin(Text[At]);
    }
    for (size_t At = 0; At < Text.size(); ++At)
      if (isDigit(Text[At].front()) || (Text[At].front() == '.' && Text[At].size() > 2))
        respellLiteral(At);
  }

private:
  /// Declares the type, or its complex form, and returns its name.
  std::string use(const FloatType &Type, bool Complex = false) {
    // TreeRepairs.cpp acts on the annotations.
    if (!Type.Like.empty() && !DeclaredByUnit.contains(Type.Name)) {
      Text.declare(Binary64);
      // Clang has these keywords only to refuse them.
      if (Type.Name.starts_with("_Decimal"))
        Text.declare("#define " + Type.Name + " __ct" + Type.Name);
      // In C, GCC's __float128 is another name for _Float128.
      const bool IsDistinct = Text.Compiler.IsCxx || Type.Name != "_Float128";
      Text.declare(formatv("typedef {0} {1}{2};", Type.Like, Type.Name,
                           IsDistinct ? " __attribute__((annotate(\"ct.distinct\")))" : ""));
    }
    if (!Complex)
      return Type.Name.str();
    const std::string Name = ("_C" + Type.Name.drop_front(2)).str();
    Text.declare(
        formatv("typedef {0} {1} __attribute__((annotate(\"ct.complex\")));", Type.Name, Name));
    return Name;
  }

  bool isOperandOfToChars(size_t At) const {
    while (Text.isWord(At) || Text[At] == "*" || Text[At] == ",")
      --At;
    return Text[At] == "(" && Text[At - 1] == "to_chars";
  }

  void respellType(size_t At) {
    const auto *Type = find_if(FloatTypes, [&](const FloatType &T) { return T.Name == Text[At]; });
    if (Type == std::end(FloatTypes) || Type->Like.empty())
      return;
    // The C library declares these itself for a compiler that lacks them.
    if (Text[At + 1] == ";" && (Text[At - 2] == "typedef" || Text[At - 3] == "typedef"))
      DeclaredByUnit.insert(Type->Name);
    if (DeclaredByUnit.contains(Type->Name))
      return;
    use(*Type);
    if (Type->Name == "_Float128" && isOperandOfToChars(At))
      Text.declare(CharsOfFloat128);
    // _Complex does not go with a typedef.
    for (size_t Beside : {At - 1, At + 1})
      if (isComplexKeyword(Text[Beside])) {
        Text.blank(Beside, Beside + 1);
        Text.respell(At, use(*Type, true));
      }
  }

  /// Reads `__builtin_sqrtf32` as `(_Float32)__builtin_sqrtf`.
  void teachBuiltin(StringRef Name) {
    for (const FloatType &Type : FloatTypes) {
      StringRef Function = Name.drop_front(strlen("__builtin_"));
      if (!Function.consume_back(Type.BuiltinSuffix) || !isMathFunction(Function) ||
          DeclaredByUnit.contains(Type.Name))
        continue;
      const bool Complex = Function.starts_with("c") && !is_contained(RealFunctions, Function);
      const std::string Cast =
          is_contained(IntegerFunctions, Function) ? "" : "(" + use(Type, Complex) + ")";
      const std::string Wider = ("__builtin_" + Function + Type.WiderBuiltin).str();
      // Clang's own would refuse a pointer to one of our distinct types.
      if (Function == "modf" && !Type.Like.empty())
        return Text.declare(formatv(
            "#define {0}(x, whole) {1}__builtin_modfl(x, (long double *)(whole))", Name, Cast));
      Text.declareIfMissing(
          Name, formatv("#if __has_builtin({2})\n#define {0} {1}{2}\n#endif", Name, Cast, Wider));
    }
  }

  void respellLiteral(size_t At) {
    const StringRef Literal = Text[At];
    const bool IsHex = Literal.starts_with_insensitive("0x");
    const size_t Mark = Literal.find_first_of(IsHex ? "pP" : ".eE");
    if (Mark == StringRef::npos)
      return;
    const StringRef Number =
        Literal.take_front(Literal.find_first_not_of("0123456789.'eEpP+-", Mark));
    const std::string Written = Literal.drop_front(Number.size()).lower();
    const StringRef Suffix = StringRef(Written).trim("ij");
    const bool Imaginary = Suffix.size() < Written.size();
    if (Suffix.empty() || (Suffix == "f16" && !Imaginary))
      return;
    // In C++, 1.5d may be a literal of the user's.
    if (Suffix == "w" || (Suffix == "d" && !Text.Compiler.IsCxx)) {
      std::string Read = (Number + (Suffix == "w" ? "L" : "") + (Imaginary ? "i" : "")).str();
      return Text.respell(At, Read.insert(IsHex ? 2 : 0, Literal.size() - Read.size(), '0'));
    }
    for (const FloatType &Type : FloatTypes) {
      if (Suffix != Type.LiteralSuffix)
        continue;
      if (isComplexKeyword(Text[At - 3]) && Text[At - 2] == "decltype" && Text[At + 1] == ")") {
        Text.blank(At - 3, At + 2);
        return Text.respell(At, use(Type, true));
      }
      Text.respell(At, formatv("(({0}){1}{2}{3})", use(Type, Imaginary), Number, Type.WiderLiteral,
                               Imaginary ? "i" : ""));
    }
  }

  Respeller &Text;
  StringSet<> DeclaredByUnit;
};

} // namespace

void respellFloats(Respeller &Text) { FloatRespeller(Text).run(); }

} // namespace ct
