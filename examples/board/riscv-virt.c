#include "board.h"

#define UART ((volatile uint8_t *)0x10000000)
#define FINISHER (*(volatile uint32_t *)0x100000)
enum { DATA = 0, STATUS = 5, EMPTY = 0x20, FINISH_WITH_STATUS = 0x3333 };

#ifdef BOARD_HARTS
#define WAKE_UPS ((volatile uint32_t *)0x2000000)

static void (*volatile hart_entry)(void);
void *volatile board_hart_stack __attribute__((used));

unsigned board_hart(void) {
  unsigned hart;
  __asm__ volatile("csrr %0, mhartid" : "=r"(hart));
  return hart;
}

void board_wake_hart(unsigned hart) {
  __asm__ volatile("fence" ::: "memory");
  WAKE_UPS[hart] = 1;
}

void board_sleep(void) {
  while (!WAKE_UPS[board_hart()])
    __asm__ volatile("wfi");
  WAKE_UPS[board_hart()] = 0;
  __asm__ volatile("fence" ::: "memory");
}

void board_start_hart(unsigned hart, void (*entry)(void), void *stack_end) {
  hart_entry = entry;
  board_hart_stack = stack_end;
  board_wake_hart(hart);
}

void board_run_hart(void) __attribute__((used));
void board_run_hart(void) {
  hart_entry();
  for (;;)
    board_sleep();
}

/* They touch no RAM before they are woken, since it holds anything until hart 0 has cleared it. */
#define PARK_OTHER_HARTS                                                                           \
  "  csrsi mie, 8\n"                                                                               \
  "  csrr t0, mhartid\n"                                                                           \
  "  beqz t0, 2f\n"                                                                                \
  "1:wfi\n"                                                                                        \
  "  csrr t0, mip\n"                                                                               \
  "  andi t0, t0, 8\n"                                                                             \
  "  beqz t0, 1b\n"                                                                                \
  "  fence\n"                                                                                      \
  "  lw sp, board_hart_stack\n"                                                                    \
  "  li s0, 0\n"                                                                                   \
  "  j board_run_hart\n"                                                                           \
  "2:\n"
#else
#define PARK_OTHER_HARTS
#endif

__asm__(".pushsection .vectors, \"ax\"\n"
        ".global Reset_Handler\n"
        "Reset_Handler:\n" PARK_OTHER_HARTS "  la sp, board_stack_end\n"
        "  li s0, 0\n"
        "  j board_start\n"
        ".popsection");

void board_put(char byte) {
  while (!(UART[STATUS] & EMPTY))
    ;
  UART[DATA] = (uint8_t)byte;
}

void board_exit(int status) {
  for (;;)
    FINISHER = (uint32_t)status << 16 | FINISH_WITH_STATUS;
}
