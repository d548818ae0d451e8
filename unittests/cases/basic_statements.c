/* What is a statement, a line and a function, and what each counts. */
/* CHECKS: function-metric statement-metric line-metric what-is-a-statement line-count */
/* CHECKS: partial-line covered-state missed-state after-preprocessing */
int putchar(int);

int never_called(void)  /* ENTERED: 0 */
{
    return 1;  /* HITS: 0  STATE: missed */
}

int sum(int limit)  /* ENTERED: 2 */
{
    int i;  /* STATEMENTS: none */
    static int calls = 0;  /* STATEMENTS: none */
    int total = calls++;  /* STATEMENTS: 2  STATE: covered */
    for (i = 0; i < limit; i++) total += 2;  /* HITS: 3 */
    if (limit > 9) total = 0;  /* STATEMENTS: 2 0  HITS: 2  STATE: partial */
    {  /* STATEMENTS: none */
        ;  /* STATEMENTS: none */
    }
#if 0
    total = 9;  /* STATEMENTS: none  HITS: none */
#endif
    goto out;  /* STATEMENTS: 2 */
out:  /* STATEMENTS: none */
    return total;  /* STATEMENTS: 2 */
}

int entered_by_goto(int n)
{
    goto inside;
    while (n < 3) {  /* HITS: 3  STATE: partial */
inside:
        n++;  /* HITS: 3 */
    }
    return n;
}

int main(void)  /* ENTERED: 1 */
{
    int first = sum(1);
    putchar('0' + sum(2));
    putchar('0' + first);
    putchar('0' + entered_by_goto(0));
    putchar('\n');
    return 0;
}
