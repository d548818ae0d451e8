/* The units of the program and its shared libraries, and dumps of their counters. */
#include "ct_process.h"

static int ct_is_mapped(const struct ct_module *module, const struct ct_unit *unit) {
  uintptr_t counters = (uintptr_t)unit->counters;
  return module->counters_offset && counters >= module->counters &&
         counters + unit->size <= module->counters_end;
}

static void ct_write_unit(struct ct_writer *writer, const struct ct_unit *unit, uint32_t resets) {
  struct ct_counter_range all;
  all.unit = unit;
  all.counters = (const volatile uint8_t *)unit->counters;
  all.offset = 0;
  all.size = unit->size;
  ct_write_counters(writer, &all, ct_process->begin.dump, resets);
}

static void ct_output_live_units(const struct ct_module *module) {
  const struct ct_unit *unit;
  for (unit = module->units; unit != module->units_end; ++unit) {
    uintptr_t counters = (uintptr_t)unit->counters;
    struct ct_live_unit_frame live;
    ct_zero(&live, sizeof live);
    live.unit.stamp_low = unit->stamp_low;
    live.unit.stamp_high = unit->stamp_high;
    live.unit.first_tag = unit->first_tag;
    live.unit.size = unit->size;
    live.unit.instance = (uint32_t)counters;
    live.unit.resets = module->resets;
    if (unit->size && ct_is_mapped(module, unit)) {
      ct_set_distance(&live.distance_low, &live.distance_high,
                      module->counters_offset + (counters - module->counters));
      ct_output_frame(CT_FRAME_LIVE_UNIT, &live, sizeof live, ct_process->test);
    } else {
      if (unit->size)
        ct_output_caveat();
      ct_write_unit(&ct_capture, unit, module->resets);
    }
  }
}

static void ct_clear_counters(const struct ct_module *module) {
  const struct ct_unit *unit;
  for (unit = module->units; unit != module->units_end; ++unit)
    if (unit->size)
      ct_zero((void *)unit->counters, unit->size);
}

/* With the lock held. Says that the module is there, and moves its counters into the file. */
static void ct_announce(struct ct_module *module) {
  size_t size = module->counters_end - module->counters;
  struct ct_module_frame frame;
  frame.bias_low = (uint32_t)module->bias;
  frame.bias_high = (uint32_t)((uint64_t)module->bias >> 32);
  ct_output_frame(CT_FRAME_MODULE, &frame, sizeof frame, module->path);
  module->resets = ct_process->resets++;
  module->counters_offset = size ? ct_output_gap((void *)module->counters, size) : 0;
  if (!ct_map_gap((void *)module->counters, size, module->counters_offset))
    module->counters_offset = 0;
  ct_output_live_units(module);
}

/* A child counts from zero, in pages of its own: what ran before is in its parent's capture. */
static void ct_separate_from_parent(struct ct_module *module) {
  if (module->counters_offset)
    ct_map((void *)module->counters, module->counters_end - module->counters,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  ct_clear_counters(module);
  ct_announce(module);
}

static void ct_begin_dump(struct ct_writer *writer, const char *name, uint32_t flags) {
  struct ct_begin_frame begin;
  ++ct_process->begin.dump;
  ct_copy(&begin, &ct_process->begin, sizeof begin);
  begin.flags |= flags;
  ct_process->begin.flags &= ~(uint32_t)CT_RUN_WAS_RESET;
  ct_write_frame(writer, CT_FRAME_BEGIN, &begin, sizeof begin, name, ct_length(name));
  ct_write_totals_cost(writer);
}

/* With the lock held. Of the modules from `first` up to `end`. */
static void ct_dump_modules(struct ct_writer *writer, const struct ct_module *first,
                            const struct ct_module *end) {
  const struct ct_unit *unit;
  for (; first != end; first = first->next)
    for (unit = first->units; unit != first->units_end; ++unit)
      ct_write_unit(writer, unit, first->resets);
  ct_write_frame(writer, CT_FRAME_END, 0, 0, 0, 0);
}

/* With the lock held. Threads that are still running send nothing more. */
static void ct_finish(void) {
  struct ct_thread *thread;
  ct_rescue_queue();
  ct_process->finished_by = ct_thread_id();
  for (thread = ct_process->threads; thread; thread = thread->next)
    ct_close_block(thread);
  ct_begin_dump(&ct_capture, ct_process->test, CT_RUN_LAST_DUMP);
  ct_dump_modules(&ct_capture, ct_process->modules, 0);
  ct_withdraw_caveat();
  ct_flush_output();
  ct_drop_earlier(&ct_process->file);
  if (ct_process->file.kind == CT_FILE && ct_is_our_descriptor(&ct_process->file))
    CT_SYSTEM(flock, ct_process->file.descriptor, LOCK_UN); /* a child's mappings would hold it */
}

void ct_drain(ct_sink *sink, void *context) {
  struct ct_thread *thread;
  (void)sink, (void)context; /* events only ever go to the capture */
  if (!ct_enter())
    return;
  thread = ct_thread_with_id(ct_thread_id());
  if (thread && !thread->busy)
    ct_close_block(thread);
  ct_leave();
}

void ct_dump_named(const char *name, ct_sink *sink, void *context) {
  struct ct_writer writer;
  ct_copy(&writer, &ct_capture, sizeof writer);
  if (sink) {
    writer.sink = sink;
    writer.context = context;
  }
  ct_drain(sink, context);
  if (!ct_enter_for_program())
    return;
  /* So that the lines of two processes on one console are unlikely to follow on. */
  if (sink)
    writer.sequence = (uint8_t)(ct_process->id * 101);
  ct_begin_dump(&writer, name ? name : ct_process->test, 0);
  ct_dump_modules(&writer, ct_process->modules, 0);
  ct_leave_for_program();
}

void ct_dump(ct_sink *sink, void *context) { ct_dump_named(0, sink, context); }

/* With the lock held, once the counters are cleared. */
static void ct_note_reset(void) {
  struct ct_module *module;
  for (module = ct_process->modules; module; module = module->next) {
    module->resets = ct_process->resets++;
    ct_output_live_units(module);
  }
  ct_process->begin.flags |= CT_RUN_WAS_RESET;
}

void ct_reset(void) {
  struct ct_module *module;
  if (!ct_enter())
    return;
  for (module = ct_process->modules; module; module = module->next)
    ct_clear_counters(module);
  ct_note_reset();
  ct_leave();
}

void ct_start(void) {}

void ct_clock_tick(void) {}
