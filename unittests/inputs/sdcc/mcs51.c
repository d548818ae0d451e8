/* Each of SDCC's extensions for the 8051. HITS is as in unittests/cases. */
#include <8051.h>
#include <stdint.h>
#include <stdio.h>

#define TWO_NOPS                                                                                   \
  __asm                                                                                            \
    nop                                                                                            \
    nop                                                                                            \
  __endasm

__sfr __at 0x90 port;
__sfr16 __at(0x8c8a) timer0;
__sfr32 __at(0x8d8b8c8a) timers;
__sbit __at 0x90 + 1 pin;
__bit ready;
__data uint8_t in_data;
__idata uint8_t in_idata;
__near uint8_t in_near;
__far uint8_t in_far;
__xdata __at(0x4000) uint8_t placed[4];
__code uint8_t table[] = {1, 2, 3};
volatile uint8_t ticks;
_Static_assert(sizeof(__xdata char *) == 2, "a pointer into one space is short");

#pragma save
#pragma nooverlay
static uint8_t chosen(uint8_t a, uint8_t b, uint8_t c) {
  return (a || b) && c; /* HITS: 3 */
}
#pragma restore

void timer(void) __interrupt(1) __using(1) {
  TR0 = 0; /* HITS: 1 */
  if (chosen(ready, 0, 1))
    ticks++; /* HITS: 1 */
}

void serial(void) __interrupt 4 __using 2 {
  ticks = 99; /* HITS: 0 */
}

static uint8_t doubled(uint8_t value) __naked {
  (void)value;
  __asm
    mov a, dpl ; the caller's (only argument
    add a, acc
    mov dpl, a
    ret
  __endasm;
}

static uint8_t factorial(uint8_t n) __reentrant {
  return n ? n * factorial(n - 1) : 1; /* HITS: 4 */
}

static __bit toggled(__bit flag) __critical {
  return !flag; /* HITS: 1 */
}

static __xdata uint8_t *element(uint8_t index) {
  __xdata uint8_t *at = placed + index; /* HITS: 1 */
  return at;
}

static void interrupts_are(uint8_t first) {
  if (first)
    __critical in_data = EA; /* HITS: 1 */
  else
    __critical { in_data = EA; } /* HITS: 1 */
  putchar('0' + in_data);
  __critical in_idata = EA; /* HITS: 2 */
  if (in_idata)
    putchar('!'); /* HITS: 0 */
}

static uint8_t is_set(float level) {
  return level ? 1 : 0; /* HITS: 1 */
}

void test(void) {
  ready = toggled(!is_set(0.5f));
  TMOD = 1;
  timer0 = 0xfff0;
  ET0 = EA = TR0 = 1;
  while (!ticks) {
  }
  interrupts_are(0);
  interrupts_are(1);
  *element(1) = table[2];
  TWO_NOPS; /* HITS: 1 */
  __asm
    mov a, #0x10 ; it's set before it's read
00001$:
    djnz acc, 00001$
  __endasm;
  __asm__("nop");
  if (sizeof(void *) == 3)
    putchar('p'); /* HITS: 1 */
  if (sizeof(__xdata char *) == 2)
    putchar('x'); /* HITS: 1 */
  putchar('0' + doubled(placed[1]));
  putchar('0' + factorial(3));
  putchar('0' + chosen(0, 1, 0) + chosen(0, 0, 1));
  putchar('\n');
}
