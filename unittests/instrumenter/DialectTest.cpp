// Each snippet is text as GCC preprocessed it. Its assertions hold for GCC, and must for Clang.
#include "instrumenter/source/Dialect.h"
#include "instrumenter/parse/Parse.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/STLExtras.h"
#include "gmock/gmock.h"

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

namespace ct {
namespace {

struct DialectReading {
  std::vector<std::string> Errors, DefinedFunctions;
};

DialectReading readAs(llvm::StringRef Standard, llvm::StringRef Snippet,
                      llvm::StringRef Triple = "x86_64-unknown-linux-gnu") {
  CompilerFacts Compiler;
  Compiler.Triple = Triple;
  Compiler.IsCxx = Standard.contains("++");
  Compiler.ParseFlags = {("-std=" + Standard).str()};
  const std::string Text = ("# 1 \"a.c\"\n" + Snippet + "\n").str();
  const ReadableText Readable = makeReadable(Text, Compiler);
  EXPECT_EQ(Readable.Text.size(), Text.size());

  DialectReading Read;
  SourceMap Map(Text, {}, {});
  llvm::cantFail(parseUnit(Readable, Text.size(), Map, [&](const ParsedUnit &Unit) {
    llvm::append_range(Read.Errors, llvm::make_second_range(Unit.Errors));
    if (!Unit.IsUnderstood)
      Read.Errors.push_back("not understood");
    for (const clang::Decl *D : Unit.Context.getTranslationUnitDecl()->decls())
      if (const auto *F = llvm::dyn_cast<clang::FunctionDecl>(D); F && F->hasBody())
        Read.DefinedFunctions.push_back(F->getNameAsString());
    return llvm::Error::success();
  }));
  return Read;
}

std::vector<std::string> errorsInC(llvm::StringRef Text) { return readAs("gnu2x", Text).Errors; }
std::vector<std::string> errorsInCxx(llvm::StringRef Text) {
  return readAs("gnu++23", Text).Errors;
}

TEST(Dialect, InvocableFollowsEachFormOfInvoke) {
  constexpr llvm::StringLiteral Text = R"(
    namespace std { template <class> class reference_wrapper {}; }
    struct S { int n; int get() const noexcept; int set(int) &; };
    struct Derived : S {};
    struct Pointer { S &operator*(); };
    class Private { void operator()(); };
    using Get = decltype(&S::get);
    using Set = decltype(&S::set);
    static_assert(__is_invocable(int(int), char) && !__is_invocable(int(int), S), "");
    static_assert(!__is_invocable(void) && !__is_invocable(int(), void), "");
    static_assert(!__is_invocable(Private), "");
    static_assert(__is_invocable(Set, Derived &, int) && !__is_invocable(Set, S, int), "");
    static_assert(__is_invocable(int S::*, S *) && !__is_invocable(int S::*, S, int), "");
    static_assert(__is_nothrow_invocable(const Get, std::reference_wrapper<S> &) ==
                  !__is_same(Get, int (S::*)() const), ""); // From C++17, noexcept is in the type.
    static_assert(__is_invocable(Get, Pointer) && !__is_nothrow_invocable(Get, Pointer), "");
    template <class... T> struct __is_invocable { static const bool is = __is_invocable(T...); };
    static_assert(__is_invocable<void()>::is, "");)";
  EXPECT_THAT(readAs("c++11", Text).Errors, IsEmpty());
  EXPECT_THAT(errorsInCxx(Text), IsEmpty());
}

TEST(Dialect, IntegerPackIsReadWhateverItsList) {
  EXPECT_THAT(errorsInCxx(R"(
    namespace lib { template <class T, T...> struct typed; }
    template <unsigned long...> struct plain;
    template <int N> using upto = plain<__integer_pack(N > 1 ? N : 2)...>;
    static_assert(__is_same(upto<0>, plain<0, 1>));
    static_assert(__is_same(lib::typed<signed char, __integer_pack(2)...>,
                            lib::typed<signed char, 0, 1>));)"),
              IsEmpty());
}

TEST(Dialect, ClangsTraitsAreNamesUnlessCalled) {
  EXPECT_THAT(errorsInCxx(R"(
    template <class T> using __remove_cv = T;
    enum { __is_array = 2 };
    static_assert(__is_array == 2 && __is_array(int[1]) && __is_const(__remove_cv<const int>));)"),
              IsEmpty());
}

TEST(Dialect, UnknownTraitIsAnErrorOnlyOnceItIsAsked) {
  const std::string Library = R"(
    template <class _Tp> constexpr bool is_new = __builtin_is_new(_Tp);
    template <class _Tp> struct add_new { using type = __add_new(_Tp); };
    template <class _Tp> requires __is_newer(_Tp) void pick(_Tp);
    void pick(...);)";
  EXPECT_THAT(errorsInCxx(Library), IsEmpty());
  EXPECT_THAT(errorsInCxx(Library + "void f() { pick(1); }"), Not(IsEmpty()));
}

TEST(Dialect, UnknownBuiltinNeverPicksAnOverload) {
  EXPECT_THAT(
      errorsInCxx("long f() { __builtin_a(); if (__builtin_b(1)) return (long)__builtin_c(); }"),
      IsEmpty());
  EXPECT_THAT(errorsInCxx("void g(int), g(long); void f() { g(__builtin_a()); }"), Not(IsEmpty()));
  EXPECT_THAT(errorsInC("int f(int x) { return __builtin_a(x) + 1; }"), IsEmpty());
}

TEST(Dialect, ExtendedFloatsAreTypesOfTheirOwn) {
  EXPECT_THAT(errorsInCxx(R"(
    char kind(float); short kind(_Float32); int kind(_Float64); long kind(_Complex _Float32);
    static_assert(sizeof kind(1.f) == 1 && sizeof kind(1.f32 * 2) == 2 && sizeof kind(0x1p1F64) == 4);
    static_assert(sizeof kind(__builtin_csqrtf32(1)) == 8 && __builtin_huge_valf64() > 1);
    static_assert(sizeof(__complex__ decltype(0.0bf16)) == 4 && !__is_same(_Float128, __float128));)"),
              IsEmpty());
  EXPECT_THAT(errorsInC(R"(
    static_assert(_Generic(1.f64, double: 0, _Float32x: 0, _Float64: 1));
    static_assert(_Generic(1.f128, __float128: 1) && _Generic(1.if32, _Float32 _Complex: 1));
    static_assert(sizeof 1.5dd == 8 && sizeof(_Decimal32) == 4 && sizeof 1.w == 16);)"),
              IsEmpty());
}

TEST(Dialect, LibraryMayDeclareTheExtendedFloats) {
  EXPECT_THAT(errorsInCxx("typedef float _Float32; static_assert(__is_same(_Float32, float));"),
              IsEmpty());
}

TEST(Dialect, BitBuiltinsHaveTheirTrueValues) {
  for (const char *Truth :
       {"leading_zeros((unsigned char)1) == 7", "leading_ones((unsigned char)0xe0) == 3",
        "trailing_zeros(0u) == 32", "trailing_ones(7ul) == 3", "first_leading_one(1u) == 32",
        "first_leading_zero((unsigned char)255) == 0", "first_trailing_one(4u) == 3",
        "first_trailing_zero(1u) == 2", "count_ones(5u) == 2",
        "count_zeros((unsigned short)1) == 15", "has_single_bit(6u) == 0", "bit_width(9u) == 4",
        "bit_floor(0u) == 0", "bit_floor(~0ul) == 1ul << 63", "bit_ceil(0u) == 1",
        "bit_ceil(1u) == 1", "bit_ceil(5u) == 8", "rotate_left((unsigned char)0x81, 9) == 3",
        "rotate_right(1u, 1) == 0x80000000"})
    EXPECT_THAT(errorsInC(std::string("static_assert(__builtin_stdc_") + Truth + ");"), IsEmpty())
        << Truth;
}

TEST(Dialect, OperatorsOfNewC) {
  EXPECT_THAT(errorsInC(R"(
    static_assert(_Countof(int[4][2]) == 4 && _Maxof(int) == 2147483647 && _Minof(short) == -32768);
    int f(...) { __builtin_va_list l; __builtin_c23_va_start(l); return (static int){1}; })"),
              IsEmpty());
}

TEST(Dialect, ShuffleHasTheTypeOfItsFirstOperand) {
  EXPECT_THAT(errorsInC(R"(
    typedef float floats __attribute__((vector_size(16)));
    typedef int ints __attribute__((vector_size(16)));
    floats v;
    static_assert(_Generic(__builtin_shuffle(v, (ints){1, 2, 3, 0}), floats: 1));)"),
              IsEmpty());
}

TEST(Dialect, EmbeddedBytesAreRead) {
  EXPECT_THAT(errorsInCxx("constexpr unsigned char b[] = {1,\n"
                          "#embed \".\" __gnu__::__base64__( \\\n\"AgME\" \\\n\"/w==\")\n,6};\n"
                          "static_assert(sizeof b == 6 && b[1] == 2 && b[4] == 255);"),
              IsEmpty());
  EXPECT_THAT(errorsInC("char b[] = {\n#embed \"/\" __gnu__::__base64__(\"?\")\n};"),
              Not(IsEmpty()));
}

TEST(Dialect, OldCIsReadBesideC23) {
  for (const char *Old : {"int f(a, p) char *p; { return a; }", "f(void) { return 1; }",
                          "int f(void) { return undeclared(1); }", "static count;"})
    EXPECT_THAT(errorsInC(std::string(Old) +
                          "void g() { auto d = 1.5; static_assert(sizeof d == 8); "
                          "bool b = true; void *p = nullptr; }"),
                IsEmpty())
        << Old;
}

TEST(Dialect, NewCIsNotTakenForOld) {
  EXPECT_THAT(errorsInC(R"(
    typedef int T;
    [[gnu::nonnull(1)]] T *first(T *) __attribute__((access(read_only, 1)));
    int f(T) asm("g");
    T (parenthesised)(T);
    struct s { T (*call)(T); unsigned _BitInt(3) n; };
    typeof(T) g(struct s *p) { T h(T); return p->call(h(1'0)) + sizeof(T); })"),
              IsEmpty());
}

TEST(Dialect, UnitMayDefineABuiltin) {
  const DialectReading Read = readAs("gnu17", R"(
    void early(int *p) { __sync_synchronize(); __sync_fetch_and_add(p, 1); }
    void __sync_synchronize(void) {}
    unsigned __sync_fetch_and_add_4(volatile void *p, unsigned n) { return n; }
    static char *(__builtin_assume)(int n) { return 0; }
    char late(void) { return *__builtin_assume(1); })");
  EXPECT_THAT(Read.Errors, IsEmpty());
  EXPECT_THAT(Read.DefinedFunctions,
              ElementsAre("early", "__sync_synchronize", "__sync_fetch_and_add_4",
                          "__builtin_assume", "late"));
}

TEST(Dialect, UseOfABuiltinIsNotTakenForItsDeclaration) {
  EXPECT_THAT(errorsInCxx(R"(
    template <int> struct S;
    template <> struct S<__builtin_popcount(3)> {};
    constexpr int three = 1 * __builtin_popcount(7);
    void f(int *p) <% __sync_fetch_and_add(p, 1); %>
    S<three - 1> two;)"),
              IsEmpty());
}

TEST(Dialect, LibraryIsForgivenAsASystemHeader) {
  EXPECT_THAT(errorsInCxx(R"(extern "C" int f(int) noexcept(true); extern "C" int f(int);)"),
              IsEmpty());
}

TEST(Dialect, ExplicitObjectIsReadInCxx20) {
  EXPECT_THAT(readAs("gnu++20", R"(
    struct S { template <class T> constexpr int get(this T &&) { return 2; } };
    template <int> struct Of; template <> struct Of<2> {};
    Of<S().get()> two;)")
                  .Errors,
              IsEmpty());
}

TEST(Dialect, Float128PicksTheToCharsOfEqualRank) {
  EXPECT_THAT(errorsInCxx(R"(
    namespace std {
    struct to_chars_result {};
    to_chars_result to_chars(char *, char *, double), to_chars(char *, char *, _Float128);
    }
    auto f(__float128 x) { return std::to_chars(nullptr, nullptr, x); })"),
              IsEmpty());
}

TEST(Dialect, NeonOfAArch64) {
  EXPECT_THAT(readAs("gnu++17", R"(
#pragma GCC aarch64 "arm_neon.h"
    typedef __Uint8x8_t uint8x8_t;
    static_assert(sizeof(uint8x8x3_t) == 24 && !__is_same(uint8x8_t, __Poly8x8_t));
    uint8x8_t first(uint8x8x3_t t) { return t.val[0] + t.val[1]; })",
                     "aarch64-unknown-none-elf")
                  .Errors,
              IsEmpty());
}

} // namespace
} // namespace ct
