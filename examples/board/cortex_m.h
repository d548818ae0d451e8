/* Start-up for any Cortex-M, for the board's C file to include. To handle an exception or
   interrupt, define the handler of that name. */
#ifndef CORTEX_M_H
#define CORTEX_M_H

#include "board.h"

static void start_uart(void);

void board_exit(int status) {
  enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
  uint32_t block[2];
  register uint32_t operation __asm__("r0") = SYS_EXIT_EXTENDED;
  register uint32_t *argument __asm__("r1") = block;
  block[0] = APPLICATION_EXIT;
  block[1] = (uint32_t)status;
  for (;;)
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(argument) : "memory");
}

/* As in CMSIS, it runs before RAM is set up. */
__attribute__((weak)) void SystemInit(void) {}

void Reset_Handler(void) {
#ifdef __ARM_FP
  enum { FULL_ACCESS_TO_FPU = 0xf << 20 };
  *(volatile uint32_t *)0xe000ed88 |= FULL_ACCESS_TO_FPU;
  __asm__ volatile("dsb\n\tisb" : : : "memory");
#endif
  SystemInit();
  start_uart();
  board_start();
}

void Default_Handler(void) {
  board_print("unexpected exception\n");
  board_exit(99);
}

/* clang-format off */
#define INTERRUPTS(X)                                                                              \
  X(IRQ0) X(IRQ1) X(IRQ2) X(IRQ3) X(IRQ4) X(IRQ5) X(IRQ6) X(IRQ7) X(IRQ8) X(IRQ9) X(IRQ10)         \
  X(IRQ11) X(IRQ12) X(IRQ13) X(IRQ14) X(IRQ15)
#define HANDLERS(X)                                                                                \
  X(NMI) X(HardFault) X(MemManage) X(BusFault) X(UsageFault) X(Reserved7) X(Reserved8)             \
  X(Reserved9) X(Reserved10) X(SVC) X(DebugMon) X(Reserved13) X(PendSV) X(SysTick) INTERRUPTS(X)
/* clang-format on */
#define DECLARE(name) void name##_Handler(void) __attribute__((weak, alias("Default_Handler")));
#define LIST(name) name##_Handler,

HANDLERS(DECLARE)

extern char board_stack_end[];

__attribute__((section(".vectors"), used)) static const struct {
  char *stack;
  void (*handlers[31])(void);
} vectors = {board_stack_end, {Reset_Handler, HANDLERS(LIST)}};

#endif
