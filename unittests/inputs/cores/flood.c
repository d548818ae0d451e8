/* Both harts count and make events as fast as they can, and drain now and then. */
#include <board.h>
#include <ct.h>

static volatile int second_is_done;

__attribute__((noinline)) void count(unsigned long round) {
  ct_mark_value(board_hart(), round); /* counted */
}

static void flood(void) {
  unsigned long round;
  for (round = 0; round < ROUNDS; round++) {
    count(round);
    if (round % 100 == 0)
      ct_drain(board_sink, 0);
  }
}

/* It never returns: that would be an event, which could come before the last dump or after it. */
static void second_hart(void) {
  flood();
  ct_dump(board_sink, 0);
  second_is_done = 1;
  board_wake_hart(0);
  for (;;)
    board_sleep();
}

int main(void) {
  static unsigned long stack[512] __attribute__((aligned(16)));
  ct_dump(board_sink, 0); /* or the first drain of either hart, or of both, would be one */
  board_start_hart(1, second_hart, stack + 512);
  flood();
  ct_dump(board_sink, 0);
  while (!second_is_done)
    board_sleep();
  ct_dump(board_sink, 0);
  return 0;
}
