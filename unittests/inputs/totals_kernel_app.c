/* For the example kernel: tasks that preempt one another in shared and recursive functions, under
   an interrupt that another one interrupts. With OWN_TICKS it raises the tick itself, so
   that not even the kernel's calls depend on what the probes cost. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"
#include "kernel.h"

#define SPIN(rounds) for (volatile int i = 0; i < rounds; i++)
#define UNSEEN __attribute__((no_instrument_function))
#define KEPT __attribute__((noinline))
#define NVIC ((volatile uint32_t *)0xe000e100)
enum { ENABLE = 0, PEND = 0x40, PRIORITY = 0xc0, OUTER = 8, INNER = 9, ROUNDS = 60 };

static void raise(unsigned interrupt) {
  NVIC[PEND] = 1u << interrupt;
  __asm__ volatile("dsb\nisb" ::: "memory");
}

#ifdef OWN_TICKS
#define SET_TIMER(control) (*(volatile uint32_t *)0xe000e010 = (control))
#define TICK() (*(volatile uint32_t *)0xe000ed04 = 1u << 26)
#else
#define SET_TIMER(control) ((void)0)
#define TICK() ((void)0)
#endif

KEPT static void small(void) { SPIN(20); }

KEPT static void shared(int ticks) {
  SPIN(1500);
  if (ticks)
    TICK();
  SPIN(1500);
}

KEPT static void walk(int depth) {
  SPIN(300);
  if (depth)
    walk(depth - 1);
  else
    TICK();
  small();
}

KEPT static void inner_work(void) { SPIN(900); }

KEPT static void outer_work(void) {
  SPIN(200);
  raise(INNER);
  TICK();
  small();
}

KEPT static void interrupted(void) {
  SPIN(400);
  raise(OUTER);
  shared(1);
}

UNSEEN void Interrupt8_Handler(void) {
  ct_isr_enter(16 + OUTER);
  outer_work();
  ct_isr_exit(16 + OUTER);
}

UNSEEN void Interrupt9_Handler(void) {
  ct_isr_enter(16 + INNER);
  inner_work();
  ct_isr_exit(16 + INNER);
}

static void low(void *unused) {
  (void)unused;
  for (int round = 0; round < ROUNDS; round++) {
    interrupted();
    walk(5);
  }
  SET_TIMER(7); /* to wake the idle task */
}

static void high(void *unused) {
  (void)unused;
  SET_TIMER(0);
  for (int round = 0; round < ROUNDS / 3; round++) {
    shared(0);
    task_sleep(1);
  }
}

int main(void) {
  static void (*vectors[32])(void) __attribute__((aligned(256)));
  void (*const *volatile *table)(void) = (void *)0xe000ed08;
  for (int at = 0; at < 16; at++)
    vectors[at] = (*table)[at];
  vectors[16 + OUTER] = Interrupt8_Handler;
  vectors[16 + INNER] = Interrupt9_Handler;
  *table = vectors;
  NVIC[PRIORITY + OUTER / 4] = 0x40c0; /* the tick comes between the two */
  NVIC[ENABLE] = 1u << OUTER | 1u << INNER;
  task_create("low", 1, low, NULL);
  task_create("high", 2, high, NULL);
  kernel_run();
  ct_dump(board_sink, NULL);
  return 0;
}
