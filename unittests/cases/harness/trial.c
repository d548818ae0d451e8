/* Any target can run this. If it fails, the compiler's line or the runner is wrong. */
int putchar(int);

int main(void)
{
    putchar('o');
    putchar('k');
    putchar('\n');
    return 0;
}
