/* A function whose probes were left out is unmeasured, though it ran. */
/* CHECKS: unmeasured-state */
/* OPTIONS: --part=1/2 */
int putchar(int);

int first(void)
{
    return 1;  /* STATE: covered */
}

int second(void)
{
    return 2;  /* STATE: unmeasured */
}

int main(void)
{
    putchar('0' + first());
    putchar('0' + second());
    putchar('\n');
    return 0;
}
