/* Each of SDCC's extensions for the STM8. HITS is as in unittests/cases. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

volatile uint8_t __at(0x200) placed;
volatile uint8_t traps;

static uint8_t chosen(uint8_t a, uint8_t b, uint8_t c) __sdcccall(0) {
  return (a || b) && c; /* HITS: 3 */
}

void on_trap(void) __trap {
  traps += chosen(1, 0, 1); /* HITS: 1 */
}

void on_timer(void) __interrupt(11) {
  traps = 99; /* HITS: 0 */
}

static uint8_t doubled(uint8_t value) __naked {
  (void)value;
  __asm
    sll a ; the caller's (only argument
#ifdef __SDCC_MODEL_LARGE
    retf
#else
    ret
#endif
  __endasm;
}

static void add(uint8_t more) __critical {
  placed += more; /* HITS: 1 */
}

void test(void) {
  char *block = malloc(5); /* LEAK */
  placed = 0;
  __asm__("trap"); /* HITS: 1 */
  if (block)
    __critical { placed = 1; } /* HITS: 1 */
  add(2);
  free(malloc(2));
  putchar('0' + traps);
  putchar('0' + doubled(placed));
  putchar('0' + chosen(0, 1, 0) + chosen(0, 0, 1));
  putchar('\n');
}
