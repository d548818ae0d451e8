#include "instrumenter/source/dialect/Respeller.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

/// What a name such as `uint8x16x2_t` says.
struct VectorName {
  std::string Element;
  unsigned Bits = 0, Lanes = 0, Vectors = 0; ///< 0 for what the name leaves out.
  bool IsPolynomial = false;

  std::string typedefOf(StringRef Name) const {
    // The other kind of vector keeps polynomials apart from unsigned numbers.
    const std::string Vector =
        Lanes == 0     ? ""
        : IsPolynomial ? formatv(" __attribute__((ext_vector_type({0})))", Lanes).str()
                       : formatv(" __attribute__((vector_size({0})))", Lanes * Bits / 8).str();
    if (Vectors == 0)
      return formatv("typedef {0} {1}{2};", Element, Name, Vector);
    return formatv("typedef {0} __ct_{1}{2};\ntypedef struct {1} {{ __ct_{1} val[{3}]; } {1};",
                   Element, Name, Vector, Vectors);
  }
};

std::optional<VectorName> parseVectorName(StringRef Name) {
  const std::string Kind = Name.take_while(isAlpha).lower();
  Name = Name.drop_front(Kind.size());
  VectorName Read;
  if (!is_contained({"int", "uint", "poly", "float", "bfloat", "mfloat"}, Kind) ||
      Name.consumeInteger(10, Read.Bits))
    return std::nullopt;
  for (unsigned *Count : {&Read.Lanes, &Read.Vectors})
    if (Name.consume_front("x") && Name.consumeInteger(10, *Count))
      return std::nullopt;
  if (!Name.empty() && Name != "_t")
    return std::nullopt;
  Read.IsPolynomial = Kind == "poly";
  if (Kind == "bfloat")
    Read.Element = "__bf16";
  else if (Kind == "float")
    Read.Element = Read.Bits == 16 ? "__fp16" : Read.Bits == 32 ? "float" : "double";
  else if (Read.Bits == 128)
    Read.Element = "unsigned _BitInt(128)";
  else
    Read.Element =
        std::string(Kind == "int" ? "signed " : "unsigned ") + (Read.Bits == 8    ? "char"
                                                                : Read.Bits == 16 ? "short"
                                                                : Read.Bits == 32 ? "int"
                                                                                  : "long long");
  return Read;
}

/// `__simd64_int8_t` and `__builtin_neon_poly8` for 32 bits; `__Int8x8_t` and `__Poly8_t` for 64.
std::optional<VectorName> parseBuiltinVector(StringRef Name) {
  unsigned Width = 0;
  if (Name.consume_front("__builtin_neon_"))
    return parseVectorName(Name == "di" ? "int64" : Name == "udi" ? "uint64" : Name);
  if (!Name.consume_front("__simd") || Name.consumeInteger(10, Width))
    return Name.consume_front("__") && Name.ends_with("_t") && isUpper(Name.front())
               ? parseVectorName(Name)
               : std::nullopt;
  std::optional<VectorName> Read = parseVectorName(Name.drop_front());
  if (Read && Read->Bits != 0)
    Read->Lanes = Width / Read->Bits;
  return Read;
}

} // namespace

void declareArmVectors(Respeller &Text) {
  const StringRef Triple = Text.Compiler.Triple;
  const bool Is64Bit = Triple.starts_with("aarch64");
  if (!Is64Bit && !Triple.starts_with("arm") && !Triple.starts_with("thumb"))
    return;
  for (size_t At : Text.reservedWords())
    if (const std::optional<VectorName> Vector = parseBuiltinVector(Text[At])) {
      // A later Clang has some of these names, for types that it treats differently.
      const std::string Own = ("__ct" + Text[At]).str();
      Text.declare("#define " + Text[At] + " " + Own + "\n" + Vector->typedefOf(Own));
    }

  // This pragma declares Helium's vectors and tuples of them, but for Neon only the tuples.
  if (!StringRef(Text.Out.Text)
           .contains(Is64Bit ? "#pragma GCC aarch64 \"arm_neon.h\""
                             : "#pragma GCC arm \"arm_mve_types.h\""))
    return;
  if (!Is64Bit)
    Text.declare("typedef unsigned short mve_pred16_t;");
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At].ends_with("_t"))
      if (const std::optional<VectorName> Vector = parseVectorName(Text[At]);
          Vector && (Is64Bit ? Vector->Vectors : Vector->Lanes) != 0)
        Text.declare(Vector->typedefOf(Text[At]));
}

} // namespace ct
