#include "board.h"

#define UART ((volatile uint8_t *)0x10000000)
#define FINISHER (*(volatile uint32_t *)0x100000)
enum { DATA = 0, STATUS = 5, EMPTY = 0x20, FINISH_WITH_STATUS = 0x3333 };

__asm__(".pushsection .vectors, \"ax\"\n"
        ".global Reset_Handler\n"
        "Reset_Handler:\n"
        "  la sp, board_stack_end\n"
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
