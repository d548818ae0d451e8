/* Counts go past what one byte holds. */
/* CHECKS: counts-and-flags */
/* OPTIONS: --probe=count */
int putchar(int);

volatile unsigned total;

int main(void)
{
    unsigned i;
    for (i = 0; i < 300; i++)  /* OUTCOMES: 300/1 */
        total++;  /* HITS: 300 */
    putchar('0' + (total == 300));
    putchar('\n');
    return 0;
}
