/* Prints the instructions that events of each kind take on a RISC-V hart, a thousand of each. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"
#include "ct_unit.h"

#define ROUNDS 1000

/* Volatile, so that working the arguments out costs the same in a round that sends nothing. */
static volatile unsigned long task, next_task, block, site;

static void send_nothing(void) {}
static void enter_function(void) { ct_function_enter(site); }
static void switch_task(void) { ct_task_switch(task, next_task); }
static void allocate(void) { ct_allocated(CT_TAG_ALLOCATE | site, 0, (void *)block, 64); }
static void take(void) { ct_object_take(block); }

static void take_in_call(void) {
  ct_blocking_call(site);
  ct_object_take(block);
  ct_blocking_call_end();
}

static unsigned long instructions(void) {
  unsigned long count;
  __asm__ volatile("csrr %0, minstret" : "=r"(count));
  return count;
}

static void measure(void (*volatile send)(void)) {
  unsigned long round, start = instructions();
  for (round = 0; round < ROUNDS; round++) {
    task = 0x80101000UL + round % 6 * 0x268;
    next_task = 0x80101000UL + (round + 1) % 6 * 0x268;
    block = 0x80104000UL + round * 5 % 61 * 72;
    site = 1000 + round % 7 * 23;
    send();
  }
  board_print_number(instructions() - start);
  board_put('\n');
}

int main(void) {
  measure(send_nothing);
  measure(enter_function);
  measure(switch_task);
  measure(allocate);
  measure(take);
  measure(take_in_call);
  return 0;
}
