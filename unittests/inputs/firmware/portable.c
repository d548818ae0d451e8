/* The same work on every target. A line that says "hits N" runs N times. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"

void *_mem_alloc(unsigned long size);
unsigned long _mem_free(void *block);
void finish(void);

static int classify(int n) {
  if (n % 3 == 0 && n > 10)
    return 1; /* hits 96 */
  switch (n % 4) {
  case 0:
    return 2; /* hits 51 */
  case 7:
    return 3; /* hits 0 */
  }
  return 0; /* hits 153 */
}

int main(void) {
  unsigned long sum = 0;
  int n;
  for (n = 0; n < 300; n++)
    sum += (unsigned long)classify(n); /* hits 300 */
  _mem_free(_mem_alloc(16));
  _mem_alloc(24); /* leaks */
  if (sum != 198)
    board_print("wrong sum\n"); /* hits 0 */
  finish();
  return 0;
}
