/* How a record gets into the software probe's ring: begin, write, commit, all under the lock. */
#ifndef CT_RECORDER_H
#define CT_RECORDER_H

#include "ct_target.h"

#ifdef CT_RECORDER_C
#define CT_CLOCK_STORAGE
#else
#define CT_CLOCK_STORAGE extern
#define CT_CLOCK_HAS_FACTS 0
#endif
#include "ct_clock.h"
#include "ct_encode.h"

#define BLOCKS (CT_BUFFER_BYTES / CT_BLOCK_BYTES)

struct ct_recorder {
  uint8_t *cursor; /* moves only when a record is whole, for a core that is halted halfway */
  struct ct_ring ring;
  uint8_t is_open; /* the newest block */
  uint8_t sending; /* what is being sent must not be overwritten */
  struct ct_coder coder;
  _ct_tag_t running;
#if CT_FLIGHT_RECORDER
  uint32_t events; /* recorded, or counted in a SYNC */
#endif
  uint8_t *end; /* of the room that needs no SYNC first */
};

extern CT_BULK uint8_t ct_buffer[BLOCKS][CT_BLOCK_BYTES];
extern CT_BULK struct ct_recorder ct_recorder;

#define LAST_BYTE ct_buffer[BLOCKS - 1][CT_BLOCK_ROOM]

#if CT_FLIGHT_RECORDER
#define COUNT_EVENTS(recorder, count) ((recorder)->events += (count))
#else
#define COUNT_EVENTS(recorder, count) ((void)0)
#endif

/* Writes a SYNC with `bytes` of room after it, and returns that room, or null. */
uint8_t *ct_make_room(uint32_t now, size_t bytes);
void ct_send_events(struct ct_writer *writer, int in_dump);

/* While the top bits stay the same, the clock has not wrapped and the ticks fit in a record. */
CT_INLINE int needs_sync(const struct ct_recorder *recorder, uint32_t now) {
  return CT_CLOCK != CT_CLOCK_NONE && (now ^ recorder->ring.last) >> (32 - CT_OP_BITS);
}

/* Whether a record can be written with no more ado, before `last_byte` of the recorder's buffer. */
CT_INLINE int fits(const struct ct_recorder *recorder, const uint8_t *last_byte, uint32_t now,
                   size_t bytes) {
  uintptr_t after = (uintptr_t)recorder->cursor + bytes;
  return !needs_sync(recorder, now) && after <= (uintptr_t)recorder->end &&
         (uintptr_t)last_byte - after <= CT_BUFFER_BYTES - 1 - bytes;
}

/* Tasks do not switch while start-up clears the RAM, nor before some other event has followed. */
enum moment { ANY_TIME, TASKS_RUN };

/* Moves the clock on to an event that has its room, and returns the ticks since the one before. */
CT_INLINE uint32_t ticks_to(struct ct_recorder *recorder, uint32_t now) {
  uint32_t ticks = now - recorder->ring.last;
  recorder->ring.last = now;
  COUNT_EVENTS(recorder, 1);
  return ticks;
}

/* Finds room for a record and the ticks since the one before; false if the event is dropped. */
CT_INLINE int begin(enum moment moment, size_t bytes, uint8_t **at, uint32_t *ticks) {
  uint32_t now;
  if (CT_LOCK_FAILED())
    return 0;
  if (moment == ANY_TIME)
    ct_output.send_events = ct_send_events;
  now = ct_now();
  *at = ct_recorder.cursor;
  if (CT_UNLIKELY(bytes > CT_BLOCK_ROOM || !fits(&ct_recorder, &LAST_BYTE, now, bytes) ||
                  (moment == ANY_TIME && !LAST_BYTE))) {
    *ticks = 0;
    *at = ct_make_room(now, bytes);
    return *at != 0;
  }
  *ticks = ticks_to(&ct_recorder, now);
  return 1;
}

CT_INLINE void commit(uint8_t *at) {
  CT_BARRIER();
  ct_recorder.cursor = at;
}

#endif
