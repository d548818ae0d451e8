// Atomics, type-generic maths, vectors and builtins that must see their operands unchanged.
// FLAGS: -lm
#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <tgmath.h>

typedef int four __attribute__((vector_size(16)));
static atomic_int total;
static struct { unsigned low : 3; } bits = {5};

static int sum(int count, ...)
{
    va_list more;
    int all = 0;
    va_start(more, count);
    while (count-- > 0 && all < 100)  // MCDC: 1/2
        all += va_arg(more, int);  // HITS: 3
    va_end(more);
    return all;
}

static inline int quick(int v)
{
    return __builtin_constant_p(v) && v > 100 ? 0 : v + 1;  // HITS: 2
}

int main(void)
{
    four a = {1, 2, 3, 4}, b = a > 2;
    double half = 0.5;
    for (int i = 0; i < 2; i++) {
        if (atomic_fetch_add(&total, i + 1) && sqrt(half) < 1)  // MCDC: 1/2
            assert(isdigit('0' + i));  // HITS: 1
        printf("%d %d\n", quick(i), (bits.low - 5 * i) ?: 7);  // MCDC: 1/1
    }
    if (__builtin_expect(half, 0))
        puts("converted to long first");  // HITS: 0
    printf("%d %d %d\n", sum(3, 1, 2, 3), b[3], atomic_load(&total));  // HITS: 1
    return 0;
}
