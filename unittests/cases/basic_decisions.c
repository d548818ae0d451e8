/* What is a decision, a condition and an arm, and what each counts. */
/* CHECKS: decision-metric condition-metric what-is-a-decision what-is-a-condition looked-through */
/* CHECKS: constant-condition nested-decision switch-arms bitwise-operands never-evaluated */
int putchar(int);

#define ON 1

int same(int v) { return v; }

int decide(int a, int b)
{
    int n = a ? 1 : 0;  /* OUTCOMES: 2/1  VALUES: 2/1 */
    int both = a && b;  /* OUTCOMES: 1/2  VALUES: 2/1 1/1 */
    if (!(a && (b)))  /* OUTCOMES: 2/1  MCDC: 2/2 */
        both = 0;
    if (ON && b)  /* OUTCOMES: 1/2  VALUES: 1/2 */
        both *= 1;
    if (a && same(b || n))  /* OUTCOMES: 2/1 2/0  VALUES: 2/1 2/0 1/1 1/0 */
        both *= 1;
    if (a & b)  /* VALUES: 1/2 */
        both *= 1;
    both += sizeof(a || b) == 0;  /* OUTCOMES: none */
    while (1)  /* OUTCOMES: none */
        break;
    return n + both;
}

int choose(int key)
{
    int n = 0;
    switch (key) {  /* ARMS: 2/0/1/1 */
    case 1:
    case 2:
        n = key + 1;
        /* falls through */
    case 3:
        n++;  /* HITS: 2 */
        break;
    case 4:
        n = 5;
    }
    return n;
}

int main(void)
{
    int rounds = 0;
    putchar('0' + decide(0, 0));
    putchar('0' + decide(1, 0));
    putchar('0' + decide(1, 1));
    putchar('0' + choose(9));
    putchar('0' + choose(1));
    putchar('0' + choose(2));
    putchar('0' + choose(4));
    do
        rounds++;
    while (rounds < 6);  /* OUTCOMES: 5/1 */
    putchar('0' + rounds);
    putchar('\n');
    return 0;
}
