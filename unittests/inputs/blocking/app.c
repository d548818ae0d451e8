#include "ct_hooks.h"
#include "os.h"
#include <errno.h>
#include <stdio.h>

static int counter;
static int next(void) { return ++counter; }
static int next_of_kernel(void) { return os_unmapped(++counter); }
static int next_after_wait(void) { return os_take(++counter); }

static int decide(int a, int b) {
  if ((os_take(a) || os_take(b)) && !os_take(a == b))
    return os_take(1) ? os_take(2) : os_take(3);
  return 0;
}

#ifdef __GNUC__
#define FIVE_UNLESS(leaves)                                                                        \
  __extension__({                                                                                  \
    if (leaves)                                                                                    \
      return;                                                                                      \
    5;                                                                                             \
  })

static void jump_out_of_an_argument(int leaves) { os_take(FIVE_UNLESS(leaves)); }
#else
#define jump_out_of_an_argument(leaves)
#endif

int main(void) {
  int (*take)(int, int) = _os_take; /* a pointer */
  int sizes[sizeof os_take(0) + 1];
  int first = os_take(4), i;

  errno = EDOM;
  os_sleep(HERE);
  first ? os_sleep(HERE) : (void)0;
  printf("%d %d\n", errno == EDOM, (int)sizeof sizes);
  printf("%d\n", os_receive(HERE).last + os_unmapped(1));
  printf("%d\n", os_choose(HERE)(2));
  printf("%d\n", (int)os_print(HERE, "a", next(), next_of_kernel(), counter++, next_after_wait()));
  printf("%d\n", os_take(first ? next_of_kernel() : 0) - (*_os_take)(HERE, os_take(next())));
  printf("%d\n", *(char *)os_alloc(HERE));
  for (i = 0; i < 4; i++)
    printf("%d\n", decide(i & 1, i & 2));
  take(NO_LINE, 6);
  os_take_again(HERE);
  os_take_once_more(HERE);
  jump_out_of_an_argument(0);
  jump_out_of_an_argument(1);
  return os_unmapped(0);
}
