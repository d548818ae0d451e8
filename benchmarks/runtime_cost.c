/* Sends events of each kind on the emulated Cortex-M3, and prints what they cost. With SIZE_OF
   defined, it only uses a part of the runtime, for that part to be weighed. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"
#include "ct_unit.h"

#ifdef SIZE_OF

int main(void) {
  SIZE_OF;
  return 0;
}

#else

#define ROUNDS 4000
#define INSTRUCTIONS_IN_A_TICK 40

/* Six tasks and a heap, as a first-fit allocator would lay them out. */
#define TASK(round) (0x20001000UL + (round) % 6 * 0x268)
#define BLOCK(round) (0x20004000UL + (round) * 5 % 61 * 72)
#define OBJECT(round) (0x20002000UL + (round) % 5 * 0x50)
#define SITE(round) (1000 + (round) % 7 * 23)

/* Volatile, so that working the arguments out costs the same in a round that sends nothing. */
static volatile unsigned long task, next_task, block, site, object;

static void send_nothing(void) {}

static void enter_function(void) { ct_function_enter(site); }

#if !CT_WAITS

static void switch_task(void) { ct_task_switch(task, next_task); }

static void exit_and_enter(void) {
  ct_task_exit(task);
  ct_task_enter(next_task);
}

static void allocate(void) { ct_allocated(CT_TAG_ALLOCATE | site, 0, (void *)block, 64); }

#else

static void give(void) { ct_object_give(object); }

static void take(void) { ct_object_take(object); }

static void wait(void) { ct_task_wait(object); }

static void ready(void) { ct_task_ready(next_task); }

/* As the instrumenter brackets a blocking call. */
#define WITH_LINE(send)                                                                            \
  static void send##_with_line(void) {                                                             \
    ct_blocking_call(site);                                                                        \
    send();                                                                                        \
    ct_blocking_call_end();                                                                        \
  }

WITH_LINE(give)
WITH_LINE(take)
WITH_LINE(wait)
WITH_LINE(ready)
WITH_LINE(send_nothing)

#endif

static void count_bytes(void *total, const void *bytes, size_t size) {
  (void)bytes;
  *(unsigned long *)total += size;
}

void SysTick_Handler(void) { ct_clock_tick(); }

static void measure(void (*volatile send)(void), unsigned spins) {
  unsigned long round, sent = 0, start = BOARD_COUNTER;
  for (round = 0; round < ROUNDS; round++) {
    unsigned left = spins;
    task = TASK(round);
    next_task = TASK(round + 1);
    block = BLOCK(round);
    site = SITE(round);
    object = OBJECT(round);
    __asm__ volatile("1: subs %0, #1\n\tbne 1b" : "+r"(left) : : "cc");
    send();
  }
  board_print_number((BOARD_COUNTER - start) * INSTRUCTIONS_IN_A_TICK);
  ct_drain(count_bytes, &sent);
  board_put(' ');
  board_print_number(sent);
  board_put('\n');
}

int main(void) {
  volatile uint32_t *systick = (volatile uint32_t *)0xe000e010;
  unsigned long ignored = 0;
  systick[1] = BOARD_HZ / 1000 - 1;
  systick[2] = 0;
  systick[0] = 7;
  enter_function(); /* so that the first dump measures its cost, as far as that is done once */
  ct_drain(count_bytes, &ignored);
  board_print_number(ROUNDS);
  board_put('\n');
  measure(send_nothing, GAP / 2);
#if !CT_WAITS
  measure(switch_task, GAP / 2);
  measure(exit_and_enter, GAP / 2);
  measure(allocate, GAP / 2);
  measure(enter_function, GAP / 2);
#else
  ct_task_enter(TASK(0));
  ct_drain(count_bytes, &ignored);
  measure(give, GAP / 2);
  measure(give_with_line, GAP / 2);
  measure(take, GAP / 2);
  measure(take_with_line, GAP / 2);
  measure(wait, GAP / 2);
  measure(wait_with_line, GAP / 2);
  measure(ready, GAP / 2);
  measure(ready_with_line, GAP / 2);
  measure(send_nothing_with_line, GAP / 2);
#endif
  return 0;
}

#endif
