#include "instrumenter/source/dialect/KnownBuiltins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace ct {
namespace {

/// The standard's INVOKE. Asking whether it is valid must not instantiate a `noexcept` clause.
constexpr StringLiteral Invoke = R"(
namespace std { template <class> class reference_wrapper; }
namespace __ct_invoke {
template <class T> T &&value() noexcept;
template <bool Is, class = void> struct answer { static const bool is = Is; };

template <class C, class T, class Plain = __remove_cvref(T),
          bool = __is_same(C, Plain) || __is_base_of(C, Plain)>
struct object {
  template <class U = T> static auto get() noexcept(noexcept(*value<U>())) -> decltype(*value<U>());
};
template <class C, class T, class Plain> struct object<C, T, Plain, true> {
  static T &&get() noexcept;
};
template <class C, class T, class U> struct object<C, T, std::reference_wrapper<U>, false> {
  static U &get() noexcept;
};

#define __ct_list(...) __VA_ARGS__
#define __ct_form(head, ...) \
  template <__ct_list head> static answer<true, decltype(__VA_ARGS__)> valid(int); \
  template <__ct_list head> static answer<noexcept(__VA_ARGS__)> nothrow(int); \
  template <class...> static answer<false> valid(...); \
  template <class...> static answer<false> nothrow(...);
template <class Callee, bool = __is_member_object_pointer(Callee)> struct form {
  __ct_form((class F, class... A), value<F>()(value<A>()...))
};
template <class M, class C> struct form<M C::*, false> {
  __ct_form((class F, class T, class... A), (object<C, T>::get().*value<F>())(value<A>()...))
};
template <class M, class C> struct form<M C::*, true> {
  __ct_form((class F, class T), object<C, T>::get().*value<F>())
};
template <class F, class... A>
struct valid : decltype(form<__remove_cvref(F)>::template valid<F, A...>(0)) {};
template <class F, class... A>
struct nothrow : decltype(form<__remove_cvref(F)>::template nothrow<F, A...>(0)) {};
})";

/// Each macro evaluates `x` once at most.
constexpr StringLiteral Bits = R"(
#define __ct_type(x) __typeof__((__typeof__(x))0)
#define __ct_width(x) __builtin_popcountg((__ct_type(x))-1)
#define __ct_twice(x) unsigned _BitInt(2 * __ct_width(x))
#define __ct_not(x) ((__ct_type(x))~(x))
#define __ct_clz(x) ((unsigned)__builtin_clzg(x, __ct_width(x)))
#define __ct_ctz(x) ((unsigned)__builtin_ctzg(x, __ct_width(x)))
#define __ct_repeated(x) ((__ct_twice(x))(x) * (((__ct_twice(x))1 << __ct_width(x)) + 1)))";

constexpr StringLiteral Limits = R"(
#define __ct_all_ones(T) ((unsigned _BitInt(sizeof(T) * 8))-1))";

constexpr KnownBuiltin KnownBuiltins[] = {
    // Traits.
    {"__remove_reference", "#define @(...) __remove_reference_t(__VA_ARGS__)"},
    {"__is_invocable", "#define @(...) (!!::__ct_invoke::valid<__VA_ARGS__>::is)", Invoke},
    {"__is_nothrow_invocable", "#define @(...) (!!::__ct_invoke::nothrow<__VA_ARGS__>::is)",
     Invoke},
    {"__is_nullptr", "#define @(...) __is_same(__remove_cv(__VA_ARGS__), decltype(nullptr))"},
    {"__is_referenceable", "#define @(...) __is_reference(__add_lvalue_reference(__VA_ARGS__))"},

    // Operators.
    {"_Countof", "#define @(...) (sizeof(__VA_ARGS__) / sizeof **(__typeof__(__VA_ARGS__) *)0)"},
    {"_Maxof", "#define @(T) ((T)(__ct_all_ones(T) >> ((T)-1 < 0)))", Limits},
    {"_Minof", "#define @(T) ((T)~(__ct_all_ones(T) >> ((T)-1 < 0)))", Limits},
    {"__builtin_c23_va_start", "#define @(list, ...) __builtin_va_start(list, 0)"},

    // These have the type of their first operand.
    {"__builtin_assoc_barrier", "#define @(...) ((void)0, __VA_ARGS__)"},
    {"__builtin_shuffle __builtin_speculation_safe_value",
     "#define @(x, ...) (__builtin_ct_opaque(__VA_ARGS__), x)", OpaqueFunction},
    {"__builtin_call_with_static_chain", "#define @(call, chain) ((void)(chain), call)"},

    // <stdbit.h>
    {"__builtin_stdc_leading_zeros", "#define @(x) __ct_clz(x)", Bits},
    {"__builtin_stdc_leading_ones", "#define @(x) __ct_clz(__ct_not(x))", Bits},
    {"__builtin_stdc_trailing_zeros", "#define @(x) __ct_ctz(x)", Bits},
    {"__builtin_stdc_trailing_ones", "#define @(x) __ct_ctz(__ct_not(x))", Bits},
    {"__builtin_stdc_first_leading_one", "#define @(x) (__builtin_clzg(x, -1) + 1u)"},
    {"__builtin_stdc_first_leading_zero", "#define @(x) (__builtin_clzg(__ct_not(x), -1) + 1u)",
     Bits},
    {"__builtin_stdc_first_trailing_one", "#define @(x) (__builtin_ctzg(x, -1) + 1u)"},
    {"__builtin_stdc_first_trailing_zero", "#define @(x) (__builtin_ctzg(__ct_not(x), -1) + 1u)",
     Bits},
    {"__builtin_stdc_count_ones", "#define @(x) ((unsigned)__builtin_popcountg(x))"},
    {"__builtin_stdc_count_zeros", "#define @(x) ((unsigned)__builtin_popcountg(__ct_not(x)))",
     Bits},
    {"__builtin_stdc_has_single_bit", "#define @(x) ((_Bool)(__builtin_popcountg(x) == 1))"},
    {"__builtin_stdc_bit_width", "#define @(x) (__ct_width(x) - __ct_clz(x))", Bits},
    {"__builtin_stdc_bit_floor",
     "#define @(x) ((__ct_type(x))((__ct_twice(x))1 << (__ct_width(x) - __ct_clz(x)) >> 1))", Bits},
    {"__builtin_stdc_bit_ceil",
     "#define @(x) ((__ct_type(x))((__ct_twice(x))1 << (2 * __ct_width(x) - "
     "__ct_clz((__ct_twice(x))((__ct_twice(x))(x) - (__ct_twice(x))1))) % (2 * __ct_width(x))))",
     Bits},
    {"__builtin_stdc_rotate_left",
     "#define @(x, n) ((__ct_type(x))(__ct_repeated(x) << (n) % __ct_width(x) >> __ct_width(x)))",
     Bits},
    {"__builtin_stdc_rotate_right",
     "#define @(x, n) ((__ct_type(x))(__ct_repeated(x) >> (n) % __ct_width(x)))", Bits},

    // Functions.
    {"__builtin_bswap128", "unsigned __int128 @(unsigned __int128);"},
    {"__builtin_is_corresponding_member __builtin_is_pointer_interconvertible_with_class "
     "__builtin_is_string_literal",
     "bool @(...) throw();"},
    {"__builtin_va_arg_pack __builtin_va_arg_pack_len", "int @(void);"},
    {"__builtin_isalnum __builtin_isalpha __builtin_isascii __builtin_isblank __builtin_iscntrl "
     "__builtin_isdigit __builtin_isgraph __builtin_islower __builtin_isprint __builtin_ispunct "
     "__builtin_isspace __builtin_isupper __builtin_isxdigit __builtin_toascii __builtin_tolower "
     "__builtin_toupper __builtin_putchar",
     "int @(int);"},
    {"__builtin_isinff __builtin_isinfl", "#define @ __builtin_isinf"},
    {"__builtin_isnanf __builtin_isnanl", "#define @ __builtin_isnan"},
    {"__builtin_finite __builtin_finitef __builtin_finitel", "#define @ __builtin_isfinite"},
    {"__builtin_iseqsig", "int @(long double, long double);"},
    {"__builtin_puts", "int @(const char *);"},
    {"__builtin_exit __builtin__exit __builtin__Exit", "__attribute__((noreturn)) void @(int);"},
    {"__builtin_return", "__attribute__((noreturn)) void @(void *);"},
    {"__builtin_stpncpy", "char *@(char *, const char *, __typeof__(sizeof 0));"},
    {"__builtin_strnlen", "__typeof__(sizeof 0) @(const char *, __typeof__(sizeof 0));"},
    {"__builtin_aligned_alloc __builtin_apply __builtin_apply_args __builtin_next_arg "
     "__builtin_saveregs __builtin_stack_address __builtin_stack_save",
     "void *@(__ct_any);", OpaqueFunction},
    {"__builtin_avr_swap __builtin_avr_insert_bits", "unsigned char @(__ct_any);", OpaqueFunction},
    {"__builtin_avr_fmul", "unsigned @(unsigned char, unsigned char);"},
    {"__builtin_avr_fmuls __builtin_avr_fmulsu", "int @(__ct_any);", OpaqueFunction},
};

} // namespace

const KnownBuiltin *findKnownBuiltin(StringRef Name) {
  static const StringMap<const KnownBuiltin *> ByName = [] {
    StringMap<const KnownBuiltin *> Made;
    for (const KnownBuiltin &Row : KnownBuiltins)
      for (StringRef Each : split(Row.Names, ' '))
        Made[Each] = &Row;
    return Made;
  }();
  return ByName.lookup(Name);
}

} // namespace ct
