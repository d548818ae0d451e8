/* What is the same on every board. */
#include "board.h"

void board_print(const char *text) {
  while (*text)
    board_put(*text++);
}

void board_print_number(unsigned long number) {
  if (number >= 10)
    board_print_number(number / 10);
  board_put((char)('0' + number % 10));
}

void board_sink(void *context, const void *bytes, size_t size) {
  const char *at = (const char *)bytes;
  (void)context;
  while (size--)
    board_put(*at++);
}

/* The AVR toolchain brings its own start-up code. */
#ifndef __AVR__

typedef void constructor(void);
extern constructor *const __init_array_start[], *const __init_array_end[];
extern uint32_t board_data_image[], board_data[], board_data_end[], board_bss[], board_bss_end[];
extern void ct_start(void) __attribute__((weak));
extern int main(void);

void board_start(void) {
  const uint32_t *from = board_data_image;
  volatile uint32_t *to;
  constructor *const *next;
  for (to = board_data; to < board_data_end; to++)
    *to = *from++;
  for (to = board_bss; to < board_bss_end; to++)
    *to = 0;
  if (ct_start)
    ct_start();
  for (next = __init_array_start; next < __init_array_end; next++)
    (*next)();
  board_exit(main());
}

#endif
