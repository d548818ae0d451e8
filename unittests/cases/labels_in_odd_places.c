// Labels as whole arms, after a local label, with an attribute and at the end of a block.
// FLAGS: -Wno-unused-label -Wno-unknown-warning-option -Wno-c23-extensions
#include <stdio.h>

static int odd(int v)
{
    __label__ out;
    int r = 0;
    switch (v) {
    case 0:
        r += 1;  // HITS: 1
        if (v == 9)
    case 1:
            r += 10;  // HITS: 1
        else
    case 2: default:
            r += 100;  // HITS: 4
    }
    switch (v) default: r++;  // HITS: 5
    switch (v) {}
    while (v-- > 3);  // HITS: 5
    if (r > 101)
        goto out;  // HITS: 1
    do
        if (r == 11)
            continue;  // HITS: 1
        else
            r *= 2;  // HITS: 3
    while (0);
cold: __attribute__((unused));
    r += 3;  // HITS: 4
    {
        __extension__ long long wide = r;  // HITS: 4
        r = (int)wide;
    out:
    }
    return r;  // HITS: 5
}

int main(void)
{
    for (int v = 0; v < 5; v++)
        printf("%d\n", odd(v));
    return 0;
}
