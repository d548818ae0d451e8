/* Which test the process is in. The glue in runtime/frameworks calls these. */
#include "ct_process.h"

/* Null stands for the test that the whole process is part of, if there is one. */
static void ct_set_test(const char *name) {
  ct_append(ct_process->test, ct_process->test + sizeof ct_process->test,
            name ? name : ct_process->outer_test);
}

static void ct_take_test_from_environment(void) {
  const char *name = ct_setting("CT_TEST_NAME=");
  ct_append(ct_process->outer_test, ct_process->outer_test + sizeof ct_process->outer_test,
            name ? name : "");
  ct_set_test(0);
}

#ifndef __TINYC__
/* Reads and clears at once, so that what another thread adds is in this dump or the next. */
static uint8_t ct_take_byte(volatile uint8_t *at) {
  const unsigned index = (uintptr_t)at % sizeof(uint32_t);
  union {
    uint32_t word;
    uint8_t bytes[sizeof(uint32_t)];
  } value;
  value.word = UINT32_MAX;
  value.bytes[index] = 0;
  value.word = __atomic_fetch_and((volatile uint32_t *)(at - index), value.word, __ATOMIC_RELAXED);
  return value.bytes[index];
}

static void ct_move_counters_out(const struct ct_unit *unit, uint32_t resets) {
  volatile uint8_t *counters = (volatile uint8_t *)unit->counters;
  uint8_t taken[CT_UNIT_FRAME_BYTES];
  struct ct_counter_range range;
  uint32_t index;
  range.unit = unit;
  range.counters = taken;
  range.offset = 0;
  do {
    range.size =
        unit->size - range.offset < sizeof taken ? unit->size - range.offset : sizeof taken;
    for (index = 0; index != range.size; ++index)
      taken[index] =
          counters[range.offset + index] ? ct_take_byte(counters + range.offset + index) : 0;
    ct_write_counters(&ct_capture, &range, ct_process->begin.dump, resets);
  } while ((range.offset += range.size) != unit->size);
}

/* What has run since the last switch was the test `ended`, and what follows is `next`. */
__attribute((visibility("hidden"))) void ct_switch_test(const char *ended, const char *next) {
  struct ct_module *module;
  const struct ct_unit *unit;
  if (!ct_enter())
    return;
  ct_begin_dump(&ct_capture, ended ? ended : ct_process->test, 0);
  for (module = ct_process->modules; module; module = module->next)
    for (unit = module->units; unit != module->units_end; ++unit)
      ct_move_counters_out(unit, module->resets);
  ct_write_frame(&ct_capture, CT_FRAME_END, 0, 0, 0, 0);
  ct_set_test(next);
  ct_note_reset();
  ct_leave();
}

__attribute((visibility("hidden"))) void ct_warn_of_tests(const char *text) {
  if (!ct_enter())
    return;
  ct_output_frame(CT_FRAME_WARNING, 0, 0, text);
  ct_leave();
}
#endif
