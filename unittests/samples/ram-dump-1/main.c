#include "ct.h"
__attribute__((noipa)) void halt(void) {}
int main(void) {
  for (unsigned long n = 0; n < 150; n++)
    if (n % 3)
      ct_mark_value(1, n);
  halt();
  return 0;
}
