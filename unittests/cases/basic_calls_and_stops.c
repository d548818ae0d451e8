/* A statement and a call count when they begin, even if the program ends inside them. */
/* CHECKS: call-metric call-made statement-begins abandoned-evaluation */
/* OPTIONS: --call-coverage */
int putchar(int);
void exit(int);

int twice(int v)
{
    if (v == 0) {
        putchar('\n');
        exit(0);  /* HITS: 1  CALLS: 1 */
    }
    return v * 2;  /* HITS: 2 */
}

void show(int v) { putchar('0' + v); }

int last(int a)
{
    if (a && twice(0))  /* HITS: 1  OUTCOMES: 0/0  VALUES: 0/0 0/0  CALLS: 1 */
        return 1;  /* HITS: 0 */
    return 2;  /* HITS: 0 */
}

int main(void)
{
    show(twice(1));  /* CALLS: 1 1 */
    show(twice(2));  /* CALLS: 1 1 */
    show(last(1));  /* HITS: 1  CALLS: 0 1 */
    show(9);  /* HITS: 0  CALLS: 0 */
    return 1;  /* HITS: 0 */
}
