/* A flag says "at least once", however often the code ran. */
/* CHECKS: counts-and-flags */
/* OPTIONS: --probe=flag */
int putchar(int);

volatile int total;

int main(void)
{
    int i;
    for (i = 0; i < 3; i++)  /* OUTCOMES: 3/1 */
        total++;  /* HITS: 3 */
    if (total != 3)  /* OUTCOMES: 0/1 */
        return 1;  /* HITS: 0 */
    putchar('0' + total);
    putchar('\n');
    return 0;
}
