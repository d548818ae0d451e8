/* Makes one run after another, each with a buffer that has overflowed, and lets an interrupt fall
   one instruction later in each run's dump. It needs -icount shift=6, for an instruction of 64 ns.

   first.ctc gets that dump of each run. both.ctc gets a second too, made when all is quiet. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"

#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define INTERRUPT_STATE (*(volatile uint32_t *)0xe000ed04)
enum { CONTROL, LOAD, VALUE, CLEAR_PENDING = 1 << 25 };

extern uint32_t board_bss[], board_bss_end[];
static volatile int has_fallen;
static uint8_t capture[2048];
static size_t used;

static void to_ram(void *context, const void *bytes, size_t size) {
  const uint8_t *from = bytes;
  volatile uint8_t *to = capture + used;
  (void)context;
  for (used += size; size; size--)
    *to++ = *from++;
}

static uint32_t ask_host(uint32_t request, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t block[3] = {a, b, c};
  register uint32_t result __asm__("r0") = request;
  register uint32_t *argument __asm__("r1") = block;
  __asm__ volatile("bkpt 0xab" : "+r"(result) : "r"(argument) : "memory");
  return result;
}

#define CREATE(name) ask_host(1, (uint32_t)(name), 5, sizeof(name) - 1)
#define SAVE(file) ask_host(5, file, (uint32_t)capture, used)

static void marks(unsigned count) {
  while (count--)
    ct_mark_value(0xfffff, 0xffffffff);
}

void SysTick_Handler(void) {
  SYSTICK[CONTROL] = 0;
  INTERRUPT_STATE = CLEAR_PENDING;
  marks(DURING);
  has_fallen = 1;
}

int main(void) {
  uint32_t first = CREATE("first.ctc"), both = CREATE("both.ctc"), runs = 0;
  for (int fell_in_time = 1; fell_in_time; runs++) {
    /* As good as a restart. */
    for (volatile uint32_t *word = board_bss; word < board_bss_end; word++)
      *word = 0;
    ct_allocated(CT_TAG_ALLOCATE | 0x200001, 0, capture, 8);
    marks(BEFORE - 2);
    ct_freed(CT_TAG_FREE | 0x600002, 0, capture);
    SYSTICK[LOAD] = 1 + runs * 8 / 5;
    SYSTICK[VALUE] = 0;
    SYSTICK[CONTROL] = 7;
    ct_dump(to_ram, 0);
    fell_in_time = has_fallen;
    SAVE(first);
    while (!has_fallen) {
    }
    ct_dump(to_ram, 0);
    SAVE(both);
  }
  board_print_number(runs);
  return 0;
}
