#include "FreeRTOS.h"

#define PEND_SYSTICK() (*(volatile unsigned long *)0xe000ed04UL = 1UL << 26)

static struct task idle = {"idle"}, worker = {"worker"};
static volatile int ticks;

void SysTick_Handler(void) {
  int first = ticks++ == 0;
  traceISR_ENTER();
#ifndef NO_YIELD
  portYIELD_FROM_ISR(first);
#else
  (void)first;
#endif
}

int main(void) {
  int round;
  create(&idle);
  create(&worker);
  for (round = 0; round < 12; round++) {
    run(&idle);
    PEND_SYSTICK();
    while (ticks == round)
      continue;
    run(&worker);
    run(&worker);
  }
  vPortFree(pvPortMalloc(8));
  pvPortMalloc(24); /* leaks */
  destroy(&worker);
  run(&idle);
  return yields != 1;
}
