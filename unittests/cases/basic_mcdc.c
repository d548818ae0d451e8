/* Masking and unique-cause MC/DC, and the evaluations that are still needed. */
/* CHECKS: mcdc-metric masking unique-cause needed-vectors hidden-condition */
/* OPTIONS: --unique-cause */
int putchar(int);

#define OFF 0

int one_missing(int a, int b, int c)
{
    return (a && b) || c;  /* MCDC: 2/3  NEEDS: TFF */
}

/* The evaluation that has c true differs in a and b from those that have it false. */
int only_by_masking(int a, int b, int c, int d)
{
    return (a || b) && (c || d);  /* MCDC: 4/4  UNIQUE: 3/4 */
}

int hidden(int a, int b)
{
    return (a && OFF) || b;  /* MCDC: 0/2 */
}

int main(void)
{
    putchar('0' + one_missing(1, 1, 0));
    putchar('0' + one_missing(0, 0, 1));
    putchar('0' + one_missing(0, 0, 0));
    putchar('0' + only_by_masking(0, 0, 0, 0));
    putchar('0' + only_by_masking(1, 0, 1, 0));
    putchar('0' + only_by_masking(0, 1, 0, 1));
    putchar('0' + only_by_masking(0, 1, 0, 0));
    putchar('0' + hidden(0, 1));
    putchar('0' + hidden(1, 1));
    putchar('\n');
    return 0;
}
