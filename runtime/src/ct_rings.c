/* Sends the rings of several cores while those go on recording.

   A core writes its own ring, and the sender only `sent` and its part of ct_handovers. The cursor
   says how far a ring is whole. Its block cannot be closed from here, so that is sent in parts, and
   is not freed before the cursor has left it. */
#include "ct_target.h"

#if CT_SOFTWARE_PROBE && CT_CORES > 1

#include "ct_recorder.h"

#define SENT (*(volatile uint32_t *)&RECORDER.ring.sent)

/* In the core's buffer; 0 while that has no records. */
static uintptr_t cursor_of(unsigned core) {
  uintptr_t offset = OFFSET_OF(*(uint8_t *const volatile *)&RECORDER.cursor);
  return offset < CT_BUFFER_BYTES && offset % CT_BLOCK_BYTES ? offset : 0;
}

static void find_cut(unsigned core, uintptr_t cursor, struct ct_core_cut *cut) {
  const uint32_t sent = SENT, lost_before = HANDOVER.lost_before;
  cut->bytes = (uint32_t)(cursor % CT_BLOCK_BYTES);
  cut->block = cursor ? sent + (uint32_t)(cursor / CT_BLOCK_BYTES - sent) % BLOCKS : 0;
  CT_FENCE();
  cut->lost = lost_before == cut->block + 1 ? CT_FRESH(RECORDER.ring.lost) : 0;
}

/* Where all rings stood at one instant, so that no free is sent without its allocation. Each new
   try is for an event that took room, so it ends. */
static void find_cuts(struct ct_core_cut *cuts) {
  uintptr_t cursors[CT_CORES];
  unsigned core;
  do {
    for (core = 0; core < CT_CORES; core++)
      cursors[core] = cursor_of(core);
    CT_FENCE();
    for (core = 0; core < CT_CORES; core++)
      find_cut(core, cursors[core], &cuts[core]);
    CT_FENCE();
    for (core = 0; core < CT_CORES && cursors[core] == cursor_of(core);)
      core++;
  } while (core < CT_CORES);
}

/* Either the core sees this before it overwrites a block, or we see that it has given it up. */
static void hold_rings(uint32_t held) {
  unsigned core;
  for (core = 0; core < CT_CORES; core++) {
    uint32_t oldest;
    HANDOVER.is_held = held;
    CT_FENCE();
    oldest = HANDOVER.oldest;
    if (CT_FLIGHT_RECORDER && held && (int32_t)(oldest - SENT) > 0) {
      HANDOVER.sent_bytes = 0;
      SENT = oldest;
    }
  }
  CT_FENCE();
}

/* Returns whether there was anything to send. */
static int send_ring(struct ct_writer *writer, unsigned core, const struct ct_core_cut *cut,
                     uint32_t turn) {
  struct ct_core_events_frame frame;
  int has_sent = 0;
  frame.core = core;
  frame.block = SENT;
  frame.offset = HANDOVER.sent_bytes;
  while (ct_turn == turn && cut->bytes && (int32_t)(cut->block - frame.block) >= 0) {
    const uint8_t *block = BUFFER[frame.block % BLOCKS];
    uint32_t end;
    frame.is_last = frame.block != cut->block;
    end = frame.is_last ? block[CT_BLOCK_ROOM] : cut->bytes;
    if (end < frame.offset || (end == frame.offset && !frame.is_last))
      break;
#if CT_FLIGHT_RECORDER
    if (!has_sent && !frame.offset) {
      struct ct_event_count_frame count;
      count.stream = core;
      count.block = frame.block;
      count.events = ct_event_counts[core][frame.block % BLOCKS];
      ct_write_frame(writer, CT_FRAME_EVENT_COUNT, &count, sizeof count, 0, 0);
    }
#endif
    ct_write_frame(writer, CT_FRAME_CORE_EVENTS, &frame, sizeof frame, block + frame.offset,
                   end - frame.offset);
    has_sent = 1;
    CT_FENCE();
    if (ct_turn != turn)
      break;
    HANDOVER.sent_bytes = frame.offset = frame.is_last ? 0 : end;
    SENT = frame.block += frame.is_last;
  }
  return has_sent;
}

void ct_send_events(struct ct_writer *writer, int in_dump) {
  struct ct_core_cut cuts[CT_CORES];
  const uint32_t turn = ct_turn;
  int has_sent = 0;
  unsigned core;
  hold_rings(1);
  find_cuts(cuts);
  for (core = 0; core < CT_CORES; core++)
    has_sent |= send_ring(writer, core, &cuts[core], turn);
  if (ct_turn != turn)
    return;
  hold_rings(0);
  if (has_sent || in_dump)
    ct_write_frame(writer, CT_FRAME_CUT, cuts, sizeof cuts, 0, 0);
#if CT_KEPT_NAMES
  if (in_dump)
    ct_send_names(writer);
#endif
}

#endif
