"""What other compilers accept, Clang is made to read: --strict fails on any function it cannot."""
import pytest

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


@pytest.mark.parametrize("compiler, name, source, output", [
    ("gcc", "a.c", GLIBC, "3\n"),
    ("g++ -std=c++14", "a.cpp", LIBSTDCXX, "7\n"),
    ("g++ -std=c++20", "a.cpp", LIBSTDCXX, "7\n"),
], ids=["glibc", "c++14", "c++20"])
def test_hosted(work: Workspace, compiler: str, name: str, source: str, output: str) -> None:
    work.write(name, source)
    work.run("ct-cc", "--strict", "--coverage=mcdc", *compiler.split(), "-w", name, "-lm")
    assert work.run("./a.out").stdout == output
    assert work.line_counts(name)[source.count("\n") - 1] == 1


@pytest.mark.parametrize("compiler, source", [
    ("avr-gcc -mmcu=atmega328p", AVR),
    ("arm-none-eabi-gcc -mcpu=cortex-m3", NEWLIB),
], ids=["avr-libc", "newlib"])
def test_bare_metal(work: Workspace, compiler: str, source: str) -> None:
    work.write("a.c", source)
    assert work.run("ct-cc", "--strict", *compiler.split(), "-Os", "-c", "a.c").stderr == ""
