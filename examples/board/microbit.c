#include "cortex_m.h"

#define UART ((volatile uint32_t *)0x40002000)
enum { START = 0x008 / 4, SENT = 0x11c / 4, ENABLE = 0x500 / 4, DATA = 0x51c / 4 };

static void start_uart(void) {
  UART[ENABLE] = 4;
  UART[START] = 1;
}

void board_put(char byte) {
  UART[SENT] = 0;
  UART[DATA] = (uint8_t)byte;
  while (!UART[SENT])
    ;
}
