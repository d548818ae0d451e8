/* Runs test() in SDCC's simulators, and prints a dump. It is not instrumented. */
#include "ct.h"

/* The simulator takes commands at this address. */
#ifdef __SDCC_mcs51
#define SIMULATOR (*(volatile __xdata char *)0xffff)
#else
#define SIMULATOR (*(volatile char *)0x7fff)
#endif

void test(void);

int putchar(int character) {
  SIMULATOR = 'w';
  SIMULATOR = (char)character;
  return character;
}

#ifndef PLAIN
static void to_console(void *context, const void *bytes, size_t size) CT_REENTRANT {
  const char *at = bytes;
  (void)context;
  while (size--)
    putchar(*at++);
}
#endif

/* SDCC makes the vectors from the declarations beside main. */
#ifdef HANDLER
HANDLER;
#endif

void main(void) {
  test();
#ifndef PLAIN
  ct_dump_text(to_console, 0);
#endif
  SIMULATOR = 's';
  for (;;) {
  }
}
