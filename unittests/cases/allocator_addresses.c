// Allocators kept in tables, compared and called through pointers.
#include <stdio.h>
#include <stdlib.h>

struct hooks { void *(*take)(size_t); void (*give)(void *); };
static struct hooks hooks = {malloc, &free};
void *kept[2];

static void *next_size(size_t *size)
{
    return hooks.take(++*size);
}

int main(void)
{
    size_t size = 4;
    kept[0] = hooks.take(12);  // LEAK: 12 in 1
    kept[1] = (*hooks.take)(13);  // LEAK: 13 in 1
    hooks.give(next_size(&size));
    if (hooks.take == malloc && hooks.give != NULL && free == hooks.give)  // MCDC: 0/3
        puts("the same functions");  // HITS: 1
    printf("%d %d\n", (int)size, hooks.give != free);
    return 0;
}
