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
#if CT_CORES > 1
  uint32_t period; /* of `ring.last` */
  uint32_t order;  /* of its last event, among those of other cores at the same time */
  uint32_t time_of_misfit;
  _ct_tag_t object; /* the last since the SYNC */
  /* To 128 bytes, so that no two cores write to one line of the cache. */
  uint8_t padding[128 - 9 * sizeof(long) - (CT_FLIGHT_RECORDER ? 40 : 36)];
#endif
  uint8_t *end; /* of the room that needs no SYNC first */
};

extern CT_BULK uint8_t ct_buffer CT_EACH_CORE[BLOCKS][CT_BLOCK_BYTES];
extern CT_BULK struct ct_recorder ct_recorder CT_EACH_CORE;

#define BUFFER CT_OWN(ct_buffer)
#define RECORDER CT_OWN(ct_recorder)
#define LAST_BYTE BUFFER[BLOCKS - 1][CT_BLOCK_ROOM]
#define OFFSET_OF(pointer) ((uintptr_t)(pointer) - (uintptr_t)BUFFER[0])

#if CT_CORES > 1
extern volatile struct ct_handover ct_handovers[CT_CORES];
#define HANDOVER ct_handovers[core]

/* The time in units in which its top bits stay the same, as far as any core has seen it. */
extern volatile uint32_t ct_period;

/* Puts the next event of `own` after the last of `other`, and returns its time. */
uint32_t ct_follow(struct ct_recorder *own, const struct ct_recorder *other, uint32_t now);

/* A store at each event would pass the cache's line back and forth. */
#define ANNOUNCE(sender, function)                                                                 \
  (CT_UNLIKELY(!ct_output.sender) ? ct_output.sender = (function) : 0)
#else
#define ANNOUNCE(sender, function) (ct_output.sender = (function))
#endif

#if CT_FLIGHT_RECORDER
#define COUNT_EVENTS(recorder, count) ((recorder)->events += (count))
#else
#define COUNT_EVENTS(recorder, count) ((void)0)
#endif

/* Writes a SYNC with `bytes` of room after it, and returns that room, or null. */
uint8_t *ct_make_room(uint32_t now, size_t bytes);
void ct_send_events(struct ct_writer *writer, int in_dump);

#if CT_FLIGHT_RECORDER
extern CT_BULK uint32_t ct_event_counts CT_EACH_CORE[BLOCKS];
#endif

/* While the top bits stay the same, the clock has not wrapped and the ticks fit in a record. */
CT_INLINE int needs_sync(const struct ct_recorder *recorder, uint32_t now) {
#if CT_CORES > 1
  if (CT_CLOCK != CT_CLOCK_NONE && (now < recorder->ring.last || recorder->period != ct_period))
    return 1;
#endif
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

#if CT_CORES > 1
CT_INLINE uint32_t after_other_cores(unsigned core, uint32_t now) {
  unsigned step;
  for (step = 1; step < CT_CORES; step++) {
    const struct ct_recorder *other = &ct_recorder[(core + step) % CT_CORES];
    if (CT_UNLIKELY(CT_FRESH(other->ring.last) >= now))
      now = ct_follow(&RECORDER, other, now);
  }
  return now;
}

CT_INLINE void put_order(unsigned core, uint8_t **at) {
  if (CT_UNLIKELY(RECORDER.order != RECORDER.coder.order))
    *at = ct_put_order(*at, &RECORDER.coder, RECORDER.order);
}
#define PUT_ORDER(at) put_order(core, at)
#else
#define PUT_ORDER(at) ((void)0)
#endif

/* Finds room for a record and the ticks since the one before; false if the event is dropped. */
CT_INLINE int begin(CT_ON(unsigned core, enum moment moment), size_t bytes, uint8_t **at,
                    uint32_t *ticks) {
  uint32_t now;
  if (CT_LOCK_FAILED())
    return 0;
  if (moment == ANY_TIME)
    (void)ANNOUNCE(send_events, ct_send_events);
  now = ct_now();
#if CT_CORES > 1
  now = after_other_cores(core, now);
  bytes += CT_ORDER_BYTES;
#endif
  *at = RECORDER.cursor;
  if (CT_UNLIKELY(bytes > CT_BLOCK_ROOM || !fits(&RECORDER, &LAST_BYTE, now, bytes) ||
                  (moment == ANY_TIME && !LAST_BYTE))) {
    *ticks = 0;
    *at = ct_make_room(now, bytes);
    if (*at)
      PUT_ORDER(at);
    return *at != 0;
  }
  *ticks = ticks_to(&RECORDER, now);
  PUT_ORDER(at);
  return 1;
}

CT_INLINE void commit(CT_ON(unsigned core, uint8_t *at)) {
  CT_FENCE();
  RECORDER.cursor = at;
}

#endif
