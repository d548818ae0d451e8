/* Calls functions of known length on the emulated Cortex-M3, and prints the instructions that a
   call of each takes. Built with probes it shows their cost, and without them the truth. */
#include "board.h"

#define ROUNDS 2000
#define INSTRUCTIONS_IN_A_TICK 40

#define BODY(length) __asm__ volatile(".rept " #length "\n\tnop\n\t.endr")
#define FUNCTION __attribute__((noipa)) void

FUNCTION of_0(void) {}
FUNCTION of_10(void) { BODY(10); }
FUNCTION of_100(void) { BODY(100); }
FUNCTION of_1000(void) { BODY(1000); }

FUNCTION of_ten_calls(void) {
  of_10(), of_10(), of_10(), of_10(), of_10(), of_10(), of_10(), of_10(), of_10(), of_10();
  BODY(20);
}

/* The pauses keep the calls out of step with the clock. */
__attribute__((no_instrument_function, noipa)) static void measure(void (*function)(void)) {
  unsigned long round, pause, start = BOARD_COUNTER;
  for (round = 0; round < ROUNDS; round++) {
    for (pause = round * 2654435761UL >> 27; pause; pause--)
      BODY(1);
    function();
  }
  board_print_number((BOARD_COUNTER - start) * INSTRUCTIONS_IN_A_TICK / (ROUNDS / 10));
  board_put(' ');
}

__attribute__((no_instrument_function, noipa)) static void nothing(void) {}

#ifdef DUMP
#include "ct.h"
#endif

int main(void) {
  measure(nothing);
  measure(of_0);
  measure(of_10);
  measure(of_100);
  measure(of_1000);
  measure(of_ten_calls);
  board_put('\n');
#ifdef DUMP
  ct_dump_text(board_sink, 0);
#endif
  return 0;
}
