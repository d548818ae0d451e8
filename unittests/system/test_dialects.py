"""What other compilers accept, Clang is made to read: --strict fails on any function it cannot."""
from pathlib import Path

import pytest

from compilers import NEW_CLANG, NEW_CLANGXX, NEW_GCC, NEW_GXX, needs_new_gcc
from workspace import Workspace

GLIBC = r"""#define _GNU_SOURCE
#include <complex.h>
#include <emmintrin.h>
#include <stdatomic.h>
#include <stdio.h>
#include <tgmath.h>
typedef int four __attribute__((vector_size(16)));
atomic_int flag;
_Atomic(long) total;
old(text) char *text; { long *mistyped = text; return undeclared(mistyped); }
undeclared(void *pointer) { return pointer != 0; }
int main(int linux_count, char **argv)
{
    int expected = 0;
    double complex z = CMPLX(3, 4);
    _Float128 third = M_PIf128 / 3;
    four v = {1, 2, 3, 4}, order = {3, 2, 1, 0};
    if (atomic_compare_exchange_strong(&flag, &expected, 2) && fabs(z) > 4.5f32)
        atomic_fetch_add(&total, lround(sqrt(16.0f)) % 3);
    if (!issignaling(third) && __builtin_shuffle(v, order)[0])
        total += _mm_extract_epi16(_mm_set1_epi16(linux_count), 1) + old(*argv);
    printf("%ld\n", atomic_load(&total));
}
"""

LIBSTDCXX = r"""#include <cstdio>
#include <functional>
#include <tuple>
#include <utility>
template <std::size_t... I> int count(std::index_sequence<I...>) { return sizeof...(I); }
int main(int argc, char **)
{
    long wide = argc;
    int narrowed{wide};
    auto twice = std::bind([](int n) { return 2 * n; }, narrowed);
    auto both = std::tuple_cat(std::make_tuple(1), std::make_tuple(2));
    __builtin_clear_padding(&wide);
    std::printf("%d\n", twice() + std::get<1>(both) + count(std::make_index_sequence<3>()));
}
"""

AVR = """#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <util/atomic.h>
const __flash char table[] = "ab";
__uint24 ticks;
ISR(TIMER0_OVF_vect) { if (ticks++ & 1) PORTB ^= table[1]; }
int poll(void) { ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { ticks = 0; } return pgm_read_byte(PSTR("x")); }
"""

NEWLIB = r"""#include <assert.h>
#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>
atomic_uint seen;
__attribute__((interrupt("IRQ"))) void handler(void) { atomic_store(&seen, 1); }
int masked(int c)
{
    unsigned mask;
    assert(isalpha(c));
    __asm volatile("mrs %0, primask" : "=l"(mask) : : "cc", "memory");
    return mask && getchar() != EOF;
}
"""

NEON = """#include <arm_neon.h>
#include <stdfix.h>
int sum(const uint8_t *p) { uint8x8x2_t t = vld2_u8(p); return vget_lane_u8(t.val[1], 2); }
accum half(fract x) { return x * 0.5k; }
"""

HELIUM = """#include <arm_mve.h>
int sum(int32x4_t a, const int32_t *p) { return vaddvq(vaddq_s32(a, vld1q(p))); }
"""

CXX23 = r"""#include <complex>
#include <cstdio>
#include <expected>
#include <format>
#include <functional>
#include <ranges>
#include <thread>
#include <variant>
#if __has_include(<generator>)
#include <generator>
#include <stdfloat>
int bits(float) { return 0; }
int bits(std::float32_t x) { return x > 1.5f32 && std::abs(std::complex(x, x)) ? 32 : 0; }
std::generator<int> numbers() { co_yield bits(2.f32) + bits(2.f); }
#else
auto numbers() { return std::views::single(32); }
#endif
struct Part { int size() const { return 2; } };
std::expected<int, char> odd(int n) { if (n % 2) return std::move(n); return std::unexpected('e'); }
int main()
{
    int sum = 0;
    std::function<int(Part)> size = &Part::size;
    std::thread([&] { sum += size({}); }).join();
    for (int n : numbers() | std::views::transform([](int n) { return n + 1; }))
        sum += std::visit([](auto x) { return int(x); }, std::variant<int, long>(*odd(n)));
    std::puts(std::format("{:>3}", sum).c_str());
}
"""

C23 = r"""#include <stdarg.h>
#include <stdio.h>
int first(...) { va_list l; va_start(l); int n = va_arg(l, int); va_end(l); return n; }
int entry(int i)
{
    const unsigned char table[] = {
#embed "table.bin"
    };
    constexpr unsigned _BitInt(9) size = sizeof table;
    typeof_unqual(table[0]) byte = table[i];
    return i < size && &byte != nullptr ? byte : -1;
}
int main(int argc, char **)
{
    int passed = first(
#embed "table.bin"
        , argc > 1 || argc < 0);
    printf("%d %d\n", entry(150), passed);
}
"""

# Each operand of a builtin holds a decision, and each builtin is a condition.
BUILTINS = r"""#include <emmintrin.h>
int test(unsigned a, unsigned b)
{
    __m128i v = _mm_slli_si128(_mm_set1_epi8(a && b), 1);
    return __builtin_stdc_bit_ceil(a || b ? 3u : 9u) == 4
        && __builtin_assoc_barrier(b + 1.f32) > 1.f32
        && _mm_extract_epi16(v, 1) && __builtin_stdc_count_ones(a);
}
int main(void) { return test(1, 1) + test(1, 0) + test(0, 1) + test(0, 0) - 1; }
"""

OWN_BUILTINS = """#ifdef __cplusplus
extern "C" {
#endif
void __sync_synchronize(void) { __asm__ volatile("" ::: "memory"); }
unsigned __atomic_fetch_add_4(volatile void *p, unsigned n, int order)
{
    return (*(volatile unsigned *)p += n) - n;
}
/* Under other names, so that the compiler makes real calls. */
void barrier(void) __asm__("__sync_synchronize");
unsigned add(volatile void *, unsigned, int) __asm__("__atomic_fetch_add_4");
#ifdef __cplusplus
}
#endif
int main(void) { unsigned n = 0; barrier(); return add(&n, 1, 0); }
"""


def run_strictly(work: Workspace, compiler: str, name: str, source: str) -> str:
    """The output of the instrumented program, whose last statement must show as run."""
    work.write(name, source)
    work.run("ct-cc", "--strict", "--coverage=mcdc", *compiler.split(), "-w", name, "-lm")
    library = work.run(compiler.split()[0], "-print-file-name=libstdc++.so").stdout
    output = work.run("./a.out", LD_LIBRARY_PATH=str(Path(library).parent)).stdout
    counts = work.line_counts(name)
    assert counts[max(counts)] == 1 and max(counts) >= source.count("\n") - 1
    return output


@pytest.mark.parametrize("compiler, name, source, output", [
    ("gcc", "a.c", GLIBC, "3\n"),
    ("g++ -std=c++14", "a.cpp", LIBSTDCXX, "7\n"),
    ("g++ -std=c++20", "a.cpp", LIBSTDCXX, "7\n"),
    pytest.param(f"{NEW_GCC} -fpermissive", "a.c", GLIBC, "3\n", marks=needs_new_gcc),
    pytest.param(f"{NEW_GXX} -std=c++14", "a.cpp", LIBSTDCXX, "7\n", marks=needs_new_gcc),
    pytest.param(f"{NEW_GXX} -std=c++23 -pthread", "a.cpp", CXX23, " 35\n", marks=needs_new_gcc),
    (f"{NEW_CLANGXX} -std=c++23 -stdlib=libc++ -pthread", "a.cpp", CXX23, " 35\n"),
], ids=["glibc", "c++14", "c++20", "new-glibc", "new-c++14", "new-c++23", "libc++"])
def test_hosted(work: Workspace, compiler: str, name: str, source: str, output: str) -> None:
    assert run_strictly(work, compiler, name, source) == output


@pytest.mark.parametrize("compiler", [pytest.param(NEW_GCC, marks=needs_new_gcc), NEW_CLANG],
                         ids=["gcc", "clang"])
def test_c23(work: Workspace, compiler: str) -> None:
    work.write("table.bin", bytes((5 + 7 * i) % 256 for i in range(300)))
    assert run_strictly(work, f"{compiler} -std=c23", "a.c", C23) == "31 5\n"


def test_likely_labels_on_gcc(work: Workspace) -> None:
    work.write("app.cpp", """int sort(int x) {
      int r = 0;
      if (x > 3) goto bad;
      if (x == 3) [[unlikely]] again:
        r++;
      if (r == 1) goto again;
      return r;
    [[unlikely]] [[maybe_unused]] bad:
      return -1;
    }
    int main() { return sort(0) != 0 || sort(3) != 2 || sort(4) != -1; }""")
    work.run("ct-cc", "--strict", "--probe=count", "g++", "-std=c++20", "-Wall", "-Werror",
             "app.cpp", "-o", "app")
    work.run("./app", CT_CAPTURE="run.ctc")
    lines = work.line_counts("app.cpp")
    assert [lines[number] for number in (2, 5, 6, 7, 9)] == [3, 2, 3, 2, 1]


@needs_new_gcc
def test_whole_library_is_understood(work: Workspace) -> None:
    # Clang reads the bodies in a system header only if they hold one of the project's names.
    work.write("a.cpp", "#include <bits/stdc++.h>\nnamespace own { int std, __x; }\n"
                        "template <class T> bool both(T a) { return a && a; }\n"
                        "int main() { return both(0); }\n")
    work.run("ct-cc", "--strict", NEW_GXX, "-std=c++23", "a.cpp")
    work.run("./a.out", LD_LIBRARY_PATH=str(Path(NEW_GXX).parents[1] / "lib"))
    assert work.report("coverage")["totals"]["decision"]["total"] == 2


@needs_new_gcc
def test_decisions_in_and_around_builtins(work: Workspace) -> None:
    run_strictly(work, NEW_GCC, "a.c", BUILTINS)
    outcomes = work.report("coverage")["totals"]["condition"]
    assert (outcomes["covered"], outcomes["total"]) == (15, 16)


@pytest.mark.parametrize("compiler, name", [("gcc", "a.c"), ("g++", "a.cpp")])
def test_own_builtins_keep_their_names(work: Workspace, compiler: str, name: str) -> None:
    run_strictly(work, compiler, name, OWN_BUILTINS)
    lcov = work.run("ct-report", "coverage", "--format", "lcov", "run.ctc").stdout
    assert {"FNDA:1,__sync_synchronize", "FNDA:1,__atomic_fetch_add_4"} <= set(lcov.splitlines())


# As libopencm3 does. Clang has builtins of these names.
OWN_BARRIERS = "".join(f'void __{name}(void) {{ __asm__ volatile("{name}"); }}\n'
                       f"void use_{name}(void) {{ __{name}(); }}\n"
                       for name in ("dmb", "dsb", "isb", "sev", "wfe", "wfi", "yield"))


@pytest.mark.parametrize("compiler, source", [
    ("avr-gcc -mmcu=atmega328p", AVR),
    ("arm-none-eabi-gcc -mcpu=cortex-m3", NEWLIB),
    ("arm-none-eabi-gcc -mcpu=cortex-m3", OWN_BARRIERS),
    ("arm-none-eabi-gcc -mcpu=cortex-a9 -mfpu=neon -mfloat-abi=hard", NEON),
    ("arm-none-eabi-gcc -mcpu=cortex-m55 -mfloat-abi=hard", HELIUM),
], ids=["avr-libc", "newlib", "own barriers", "neon", "helium"])
def test_bare_metal(work: Workspace, compiler: str, source: str) -> None:
    work.write("a.c", source)
    assert work.run("ct-cc", "--strict", *compiler.split(), "-Os", "-c", "a.c").stderr == ""
