#include "board.h"

/* Start-up maps the megabyte of device registers at 0xfe0000000 here, with TLB 1's second entry. */
#define DEVICES 0xe0000000
#define UART ((volatile uint8_t *)(DEVICES + 0x4500))
#define GPIO ((volatile uint32_t *)(DEVICES + 0xff000))
enum { DATA = 0, STATUS = 5, EMPTY = 0x20, DIRECTION = 0, LEVEL = 2 };
#define POWER_OFF_PIN 0x80000000

__asm__(".pushsection .vectors, \"ax\"\n"
        ".global Reset_Handler\n"
        "Reset_Handler:\n"
        "  lis 3, 0x1001; mtspr 624, 3\n"                  /* MAS0: which entry */
        "  lis 3, 0x8000; ori 3, 3, 0x500; mtspr 625, 3\n" /* MAS1: valid, 1 MiB */
        "  lis 3, 0xe000; ori 4, 3, 0x0a; mtspr 626, 4\n"  /* MAS2: uncached, guarded */
        "  ori 4, 3, 0x05; mtspr 627, 4\n"                 /* MAS3: read and write */
        "  li 3, 0xf; mtspr 944, 3\n"                      /* MAS7: the address's high bits */
        "  .long 0x7c0007a4; isync\n"                      /* tlbwe */
        "  lis 1, board_stack_end@ha; addi 1, 1, board_stack_end@l\n"
        "  li 0, 0; stwu 0, -16(1)\n"
        "  b board_start\n"
        ".popsection");

void board_put(char byte) {
  while (!(UART[STATUS] & EMPTY))
    ;
  UART[DATA] = (uint8_t)byte;
}

void board_exit(int status) {
  (void)status;
  GPIO[DIRECTION] = POWER_OFF_PIN;
  GPIO[LEVEL] = POWER_OFF_PIN;
  for (;;)
    ;
}
