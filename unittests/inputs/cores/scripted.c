/* Plays several cores on the host, one call at a time. Each line of its input is one: the core, the
   time, a word and two numbers. */
#include <ct.h>
#include <ct_hooks.h>
#include <ct_unit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned on_core;
uint32_t ticks;

unsigned long ct_port_lock(void) { return 0; }
void ct_port_unlock(unsigned long state) { (void)state; }

#ifdef CT_OWN_DRIVER
void ctTag(_ct_tag_t tag) { printf("%u C %lx\n", (unsigned)ticks, tag); }
void ctDataTag(_ct_tag_t value) { printf("%u D %lx\n", (unsigned)ticks, value); }
#endif

static int step(void);

/* While it sends, the other cores go on with this many steps for each piece of a frame. */
static unsigned long steps_meanwhile;

static void sink(void *context, const void *bytes, size_t size) {
  const unsigned core = on_core;
  const unsigned long steps = steps_meanwhile;
  unsigned long left = steps;
  (void)context;
  steps_meanwhile = 0;
  while (left-- && step()) {
  }
  steps_meanwhile = steps;
  on_core = core;
  fwrite(bytes, 1, size, stdout);
}

static int step(void) {
  char word[16];
  unsigned long time, a, b;
  if (scanf("%u %lu %15s %lu %lu", &on_core, &time, word, &a, &b) != 5)
    return 0;
  ticks = (uint32_t)time;
#define IS(name) (!strcmp(word, name))
  if (IS("enter"))
    ct_task_enter(a);
  else if (IS("exit"))
    ct_task_exit(a);
  else if (IS("name"))
    ct_task_create(a, "named");
  else if (IS("call"))
    ct_function_enter(a);
  else if (IS("return"))
    ct_function_exit(a);
  else if (IS("mark"))
    ct_mark_value(a, b);
  else if (IS("allocate"))
    ct_allocated(CT_TAG_ALLOCATE | 2 << CT_TAG_TYPE_SHIFT | 1, 0, (void *)a, b);
  else if (IS("free"))
    ct_freed(CT_TAG_FREE | 6 << CT_TAG_TYPE_SHIFT | 2, 0, (void *)a);
  else if (IS("data"))
    __ct_data_tag__(a);
  else if (IS("control"))
    __ct_ctrl_tag__(a);
  else if (IS("tick"))
    ct_clock_tick();
  else if (IS("drain"))
    steps_meanwhile = a, ct_drain(sink, 0);
  else if (IS("dump"))
    steps_meanwhile = a, ct_dump(sink, 0);
  else
    abort();
  return 1;
}

int main(void) {
  while (step()) {
  }
  steps_meanwhile = 0;
#ifndef CT_OWN_DRIVER
  on_core = 0;
  ct_dump(sink, 0);
#endif
  return 0;
}
