/* Sends a bare-metal target's results to a sink. */
#include "ct_target.h"

#if CT_SMALL_STACK
#include "ct_stream.h"
#else

#ifdef CT_NOINIT_SECTION
__attribute__((__section__(CT_NOINIT_SECTION)))
#endif
struct ct_history ct_history;

struct ct_output ct_output;

void ct_dump_named(const char *name, ct_sink *sink, void *context) {
  struct ct_begin_frame begin;
  ct_unit_place place;
  size_t length = 0;
  /* Volatile, or the loop becomes a call to strlen. */
  while (name && ((const volatile char *)name)[length])
    length++;
  begin.flags = CT_RUN_FLAGS | ct_output.writer.was_reset;
  ct_output.writer.was_reset = 0;
  begin.run = ct_history.boots;
  begin.dump = ct_history.dumps++;
  begin.hz_low = (uint32_t)(CT_CLOCK_HZ);
  begin.hz_high = 0;
  ct_output.writer.sink = sink;
  ct_output.writer.context = context;
  ct_write_frame(&ct_output.writer, CT_FRAME_BEGIN, &begin, sizeof begin, name, length);
  CT_FOR_EACH_UNIT(place) {
    ct_write_unit(&ct_output.writer, CT_UNIT_AT(place), begin.dump, ct_history.resets);
  }
  if (ct_output.send_events)
    ct_output.send_events(&ct_output.writer, 1);
  ct_write_frame(&ct_output.writer, CT_FRAME_END, 0, 0, 0, 0);
}

void ct_dump(ct_sink *sink, void *context) { ct_dump_named(0, sink, context); }

void ct_drain(ct_sink *sink, void *context) {
  /* A stream starts with a dump, so that it can be read however it ends. */
  if (!ct_output.writer.sink) {
    ct_dump(sink, context);
  } else if (ct_output.send_events) {
    ct_output.writer.sink = sink;
    ct_output.writer.context = context;
    ct_output.send_events(&ct_output.writer, 0);
  }
}

#endif
