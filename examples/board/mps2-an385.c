#include "cortex_m.h"

#define UART ((volatile uint32_t *)0x40004000)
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
