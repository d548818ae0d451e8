/* Sites in macros, and in a file that two more units include as a header. */
/* CHECKS: macro-site header-function unit-never-run */
/* WITH: units/second.c */
/* WITHOUT: units/never_linked.c */
#define BOTH(a, b) ((a) && (b))  /* OUTCOMES: none */
#define SAME(v) (v)

static int shared(int a, int b)  /* ENTERED: 3 */
{
    return BOTH(a, b);  /* OUTCOMES: 1/2  MCDC: 2/2 */
}

#if defined(SECOND)
int in_second_unit(void) { return shared(0, 1) + 2; }  /* ENTERED: 1 */
#elif defined(NEVER_LINKED)
int never_linked(void) { return shared(0, 0); }  /* ENTERED: 0  STATE: missed */
#else
int putchar(int);
#ifdef SELFCHECK
int in_second_unit(void);
#else
#define in_second_unit() (shared(0, 1) + 2)
#endif

int main(void)
{
    int one = shared(1, 1);
    putchar('0' + one);
    putchar('0' + shared(1, 0));
    putchar('0' + in_second_unit());
    one = SAME(  /* OUTCOMES: none */
        one ? 1 : 0);  /* OUTCOMES: 1/0 */
    putchar('0' + one);
    putchar('\n');
    return 0;
}
#endif
