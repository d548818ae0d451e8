/* Sends a bare-metal target's results to a sink. */
#include "../include/ct_hooks.h"
#include "ct_stacks.h"
#include "ct_target.h"

#if CT_SMALL_STACK
#include "ct_stream.h"
#else

#ifdef CT_NOINIT_SECTION
__attribute__((__section__(CT_NOINIT_SECTION)))
#endif
struct ct_history ct_history;

struct ct_output ct_output;

#ifdef CT_HAS_DOUBTS
volatile uint8_t ct_doubts CT_USED;
#endif

#if CT_CORES > 1
/* Another core may add one while the frame is on its way. */
static uint8_t doubts_sent;
#define DOUBTS &doubts_sent, (doubts_sent = ct_doubts) != 0
#elif defined(CT_HAS_DOUBTS)
#define DOUBTS (const void *)&ct_doubts, ct_doubts != 0
#else
#define DOUBTS 0, 0
#endif

#if defined(__GNUC__) && !defined(CT_UNIT_TABLE)
/* It takes no room, but an output section that holds it is loaded, and the descriptors with it. */
__extension__ static const struct ct_unit load_descriptors[0]
    __attribute__((__used__, __section__("ct_units")));
#endif

/* Sends the unit or piece at `place`, and with a piece those that follow on from it. Returns the
   last that it took. */
CT_INLINE ct_unit_place send_counters(ct_unit_place place, uint32_t dump) {
  struct ct_counter_range range;
  range.unit = CT_UNIT_AT(place);
  range.counters = (const volatile uint8_t *)range.unit->counters;
  range.offset = 0;
  range.size = CT_BYTES_AT(place);
#ifndef CT_UNIT_TABLE
  if (CT_IS_PIECE(place)) {
    const struct ct_piece *piece = (const struct ct_piece *)(const void *)place;
    range.unit = piece->unit;
    range.offset = piece->where & CT_PIECE_OFFSET_MASK;
    while (CT_HAS_UNIT(++piece) && piece->counters == range.counters + range.size &&
           (piece->where & (CT_PIECE | CT_PIECE_OFFSET_MASK)) ==
               CT_PIECE + range.offset + range.size &&
           piece->unit == range.unit)
      range.size += CT_PIECE_SIZE(piece->where);
    place = (ct_unit_place)(const void *)(piece - 1);
  }
#endif
  ct_write_counters(&ct_output.writer, &range, dump, ct_history.resets);
  return place;
}

CT_INLINE void send_any_events(int in_dump) {
  void (*send)(struct ct_writer *, int) = ct_output.send_events;
#if CT_MEASURES_COST
  if (ct_output.send_cost_and_events)
    send = ct_output.send_cost_and_events;
#endif
  if (send)
    send(&ct_output.writer, in_dump);
}

void ct_dump_named(const char *name, ct_sink *sink, void *context) {
  struct ct_begin_frame begin;
  ct_unit_place place;
  size_t length = 0;
#if CT_CORES > 1
  const uint32_t turn = ct_take_turn(1);
#endif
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
#if CT_TOTALS
  ct_write_frame(&ct_output.writer, CT_FRAME_TOTALS, &ct_totals_cost, sizeof ct_totals_cost, 0, 0);
#endif
  CT_FOR_EACH_UNIT(place) { place = send_counters(place, begin.dump); }
#if CT_WAITS && CT_SOFTWARE_PROBE
  ct_event(CT_TAG_STILL_RUNNING, 0, 0);
#endif
  send_any_events(1);
#if CT_WAITS
  ct_write_stacks(&ct_output.writer);
#endif
  ct_write_frame(&ct_output.writer, CT_FRAME_END, DOUBTS, 0, 0);
#if CT_CORES > 1
  ct_end_turn(turn);
#endif
}

void ct_dump(ct_sink *sink, void *context) { ct_dump_named(0, sink, context); }

void ct_drain(ct_sink *sink, void *context) {
  /* A stream starts with a dump, so that it can be read however it ends. */
  if (!ct_output.writer.sink) {
    ct_dump(sink, context);
  } else {
#if CT_CORES > 1
    const uint32_t turn = ct_take_turn(0);
    if (!turn)
      return;
#endif
    ct_output.writer.sink = sink;
    ct_output.writer.context = context;
    send_any_events(0);
#if CT_CORES > 1
    ct_end_turn(turn);
#endif
  }
}

#endif
