/* The bare-metal runtime on the host. It makes the calls that standard input lists, one a line, and
   writes its capture to standard output. */
#include "ct.h"
#include "ct_hooks.h"
#include "ct_unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t now;
static uint32_t counts[60];
static unsigned char bits[13];

static const struct ct_unit count_unit = {counts, sizeof counts, 1, 0xc, 0};
static const struct ct_unit bit_unit = {bits, sizeof bits, 100, 0xb, 0};
const struct ct_unit *const ct_unit_table[] = {&count_unit, &bit_unit, 0};

uint32_t ct_clock(void) { return now; }

static unsigned long lock_depth;

/* An interrupt that waits for so many unlocks, or for the next one to be set, and then sends so
   many marks. */
static unsigned long unlocks_left, burst, marks;

static void interrupt(void) {
  unlocks_left = 0;
  for (; burst; burst--)
    ct_mark_value(0, marks++);
}

unsigned long ct_port_lock(void) { return lock_depth++; }

void ct_port_unlock(unsigned long state) {
  if (--lock_depth != state)
    abort();
  if (!lock_depth && unlocks_left && !--unlocks_left)
    interrupt();
}

static void output(void *file, const void *bytes, size_t size) {
  if (lock_depth)
    abort();
  fwrite(bytes, 1, size, file);
}

int main(void) {
  char line[200], call[20];
  while (fgets(line, sizeof line, stdin)) {
    unsigned long a = 0, b = 0, c = 0, d = 0;
    char *name = strchr(line, '"');
    if (name)
      *strchr(++name, '\n') = 0;
    sscanf(line, "%19s %lu %lu %lu %lu", call, &a, &b, &c, &d);
#define ON(word, action)                                                                           \
  if (!strcmp(call, word)) {                                                                       \
    action;                                                                                        \
    continue;                                                                                      \
  }
    ON("time", now = (uint32_t)a)
    ON("tick", ct_clock_tick())
    ON("task", ct_task_event(a, b, name))
    ON("enter", ct_task_enter(a))
    ON("exit", ct_task_exit(a))
    ON("switch", ct_task_switch(a, b))
    ON("isr-enter", ct_isr_enter((unsigned)a))
    ON("isr-exit", ct_isr_exit((unsigned)a))
    ON("call", ct_function_enter(a))
    ON("return", ct_function_exit(a))
    ON("probe", ct_probe_hit(a))
    ON("mark", ct_mark_value(a, b))
    ON("allocate", ct_allocated(a, b, (void *)c, d))
    ON("free", ct_freed(a, b, (void *)c))
    ON("take", ct_object_take(a))
    ON("give", ct_object_give(a))
    ON("miss", ct_object_miss(a))
    ON("ready", ct_task_ready(a))
    ON("wait", ct_task_wait(a))
    ON("wait-for-room", ct_task_wait_for_room(a))
    ON("blocking-call", ct_blocking_call(a))
    ON("blocking-call-end", ct_blocking_call_end())
    ON("interrupt", (interrupt(), unlocks_left = a, burst = b))
    ON("data", ctDataTag(a))
    ON("control", ctTag(a))
    ON("set", counts[a] = (uint32_t)b)
    ON("count", ct_probe_count(&counts[a]))
    ON("bit", ct_probe_bit(bits, (unsigned)a))
    ON("reset", ct_reset())
    ON("dump", ct_dump_named(name, output, stdout))
    ON("dump-text", ct_dump_text_named(name, output, stdout))
    ON("drain", ct_drain(output, stdout))
    ON("drain-text", ct_drain_text(output, stdout))
    return 1;
  }
  return 0;
}
