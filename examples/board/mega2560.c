/* Arduino Mega: an 8-bit AVR, with the toolchain's own start-up code and linker script. */
#include "board.h"

#define UART ((volatile uint8_t *)0xc0)
enum { STATUS = 0, CONTROL = 1, DATA = 6, EMPTY = 0x20, TRANSMIT = 0x08 };

extern void ct_start(void) __attribute__((weak));

__attribute__((constructor)) void board_start(void) {
  UART[CONTROL] = TRANSMIT;
  if (ct_start)
    ct_start();
}

void board_put(char byte) {
  while (!(UART[STATUS] & EMPTY))
    ;
  UART[DATA] = (uint8_t)byte;
}

/* The machine cannot switch itself off, so it says when it is done. */
void board_exit(int status) {
  (void)status;
  board_print("halted\n");
  for (;;)
    __asm__ volatile("cli\n\tsleep");
}

__attribute__((destructor)) static void after_main(void) { board_exit(0); }
