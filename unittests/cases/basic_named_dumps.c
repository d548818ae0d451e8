/* Each named dump holds what ran since the one before. */
/* CHECKS: named-dump */
/* OPTIONS: --probe=count */
int putchar(int);

#if !defined(SELFCHECK_DUMPS)
#define END_TEST(name)
#elif defined(SELFCHECK_BOARD)
void selfcheck_dump(const char *name);
#define END_TEST(name) selfcheck_dump(name)
#else
#include "ct.h"
#define END_TEST(name) ct_dump_named(name, 0, 0)
#endif

int size(int v)
{
    if (v > 9)  /* TESTS: large+small */
        return 2;  /* TESTS: large */
    return 1;  /* TESTS: small */
}

int main(void)
{
    putchar('0' + size(10));
    END_TEST("large");
    putchar('0' + size(1));
    putchar('\n');
    END_TEST("small");
    return 0;
}
