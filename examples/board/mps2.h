/* The UART of Arm's MPS2 boards. The board's C file gives its address as UART. */
#ifndef MPS2_H
#define MPS2_H

#include "cortex_m.h"

enum { DATA = 0, STATE = 1, CONTROL = 2, DIVIDER = 4 };
enum { FULL = 1, TRANSMIT = 1 };

static void start_uart(void) {
  UART[DIVIDER] = BOARD_HZ / 115200;
  UART[CONTROL] = TRANSMIT;
}

void board_put(char byte) {
  while (UART[STATE] & FULL)
    ;
  UART[DATA] = (uint8_t)byte;
}

#endif
