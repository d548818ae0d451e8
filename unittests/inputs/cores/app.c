/* Each task does ROUNDS rounds, and moves to the other hart at least twice in each. */
#include "kernel.h"
#include <board.h>
#include <ct.h>
#include <ct_hooks.h>

enum { ON_HART = 1, IN_TURN, SPLIT };

static unsigned long turn;
static void *left_behind;

__attribute__((noinline)) void leaf(void) { ct_mark_value(ON_HART, this_hart()); /* leaf */ }

__attribute__((noinline)) void wander(unsigned task) {
  leaf();
  /* As a wrapper from the porting guide does it, with no lock. */
  __ct_data_tag__(task);
  yield(1);
  __ct_ctrl_tag__(CT_TAG_MARK_VALUE | SPLIT);
  leaf();
}

__attribute__((noinline)) void exchange(void) {
  void *block = malloc(16), *other; /* the last one leaks */
  take_mutex();
  ct_mark_value(IN_TURN, turn++);
  other = left_behind;
  left_behind = block;
  yield(0);
  give_mutex();
  if (other)
    free(other);
}

static void work(unsigned task) {
  int round;
  for (round = 0; round < ROUNDS; round++) {
    wander(task);
    exchange();
    yield(1);
  }
}

__attribute__((noinline)) void tests_done(void) { __asm__ volatile(""); }

int main(void) {
  run_tasks(work);
  tests_done();
#ifndef NO_DUMP
  ct_dump(board_sink, 0);
#endif
  return 0;
}
