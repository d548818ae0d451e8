/* With CONSOLE, the results also go out in the way that needs no debugger. */
#ifdef CONSOLE
#include "ct.h"

static void to_console(void *context, const void *bytes, size_t size) {
  const char *at = bytes;
  for (; size; size--, at++) {
#ifdef __riscv
    *(volatile char *)0x10000000 = *at;
#else
    register int write_character __asm__("r0") = 3;
    register const char *character __asm__("r1") = at;
    __asm__ volatile("bkpt 0xab" : "+r"(write_character) : "r"(character) : "memory");
#endif
  }
}
#endif

volatile int is_done;

void tests_done(void) {
#ifdef CONSOLE
  ct_dump_text(to_console, 0);
#endif
  is_done = 1;
}
