/* Exempt code, and code that a constant rules out, are left out of the figures. */
/* CHECKS: figure exempt-state ruled-out not-ruled-out */
int putchar(int);

#define ON 0

int excused(int v)  /* FIGURE: 3/4 */
{
    if (v < 0)
        return 0;  /* STATE: exempt */ /* ct-exempt: no caller passes that */
    if (v > 9)
        return 9;  /* STATE: missed */
    return v;  /* STATE: covered */
}

int ruled_out(int v)  /* FIGURE: 2/2 */
{
    if (ON)
        v++;  /* STATE: exempt */
    return v;
}

int with_a_label(int v)
{
    if (v > 9)
        goto inside;
    if (ON) {
inside:
        v++;  /* STATE: missed */
    }
    return v;
}

int main(void)
{
    putchar('0' + excused(2));
    putchar('0' + ruled_out(1));
    putchar('0' + with_a_label(4));
    putchar('\n');
    return 0;
}
