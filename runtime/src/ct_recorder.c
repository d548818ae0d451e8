/* The software probe: events with timestamps, in a ring of blocks that can each be read alone.

   Events may come before start-up has cleared the RAM, and while it does so. No pointer is used
   unless it points into the buffer. And the last that is cleared of the state and of the buffer
   makes the next event start afresh, so nothing that was half cleared is kept. */
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE

static uint8_t *put_rare_number(uint8_t *at, _ct_tag_t number);
#define CT_PUT_RARE_NUMBER put_rare_number
#define CT_RECORDER_C
#include "ct_recorder.h"
#include "ct_stacks.h"

#if CT_CORES > 1 && defined(__GNUC__)
#define APART __attribute__((__aligned__(64)))
#else
#define APART
#endif

CT_BULK uint8_t ct_buffer CT_EACH_CORE[BLOCKS][CT_BLOCK_BYTES] CT_USED;
CT_BULK struct ct_recorder ct_recorder CT_EACH_CORE CT_USED APART;
#if CT_CORES > 1
volatile struct ct_handover ct_handovers[CT_CORES] CT_USED;
#endif

/* Blocks that are overwritten cannot say how many events they held, so the later ones do. */
#if CT_FLIGHT_RECORDER
CT_BULK uint32_t ct_event_counts CT_EACH_CORE[BLOCKS] CT_USED;
#endif

#define FIRST_RECORDER CT_FIRST(ct_recorder)
#define FIRST_LAST_BYTE CT_FIRST(ct_buffer)[BLOCKS - 1][CT_BLOCK_ROOM]
#define NEWEST_BLOCK BUFFER[(RECORDER.ring.opened - 1) % BLOCKS]

static CT_NOINLINE uint8_t *put_rare_number(uint8_t *at, _ct_tag_t number) {
  return ct_put_number(at, number);
}

static int has_begun(void) {
  CT_THIS_CORE;
  return OFFSET_OF(RECORDER.cursor) < CT_BUFFER_BYTES &&
         OFFSET_OF(RECORDER.end) - 1 < CT_BUFFER_BYTES && LAST_BYTE;
}

CT_INLINE void begin_afresh(void) {
  CT_THIS_CORE;
  RECORDER.end = 0;
  CT_BARRIER();
  RECORDER.cursor = BUFFER[BLOCKS - 1];
  RECORDER.ring.opened = RECORDER.ring.lost = RECORDER.ring.sent = 0;
  RECORDER.is_open = RECORDER.sending = 0;
#if CT_FLIGHT_RECORDER
  RECORDER.events = 0;
#endif
#if CT_CORES > 1
  HANDOVER.sent_bytes = HANDOVER.oldest = HANDOVER.lost_before = 0;
#endif
  LAST_BYTE = 1;
  CT_BARRIER();
}

static void close_block(void) {
  CT_THIS_CORE;
  if (RECORDER.is_open)
    NEWEST_BLOCK[CT_BLOCK_ROOM] = (uint8_t)(OFFSET_OF(RECORDER.cursor) % CT_BLOCK_BYTES);
  RECORDER.is_open = 0;
  RECORDER.end = RECORDER.cursor;
}

#if CT_CORES > 1
#include "ct_one_time.h"
#else
CT_INLINE void advance_clock(uint32_t now) {
  RECORDER.ring.wraps += now < RECORDER.ring.last;
  RECORDER.ring.last = now;
}
#endif

/* A debugger breaks here, takes the blocks and frees them. */
CT_NOINLINE CT_USED void ct_buffer_full(void);
void ct_buffer_full(void) {
  /* Changes nothing. It keeps the call and the facts, and makes this function unlike any other. */
#if defined(__GNUC__)
  __asm__ __volatile__("" : : "r"(&ct_clock_facts) : "memory");
#else
  CT_THIS_CORE;
  RECORDER.sending = (uint8_t)(*(const volatile char *)ct_clock_facts.text == 0);
#endif
}

#if CT_CORES > 1
#define IS_FULL() (RECORDER.ring.opened - CT_FRESH(RECORDER.ring.sent) >= BLOCKS)
#define IS_SENDING() HANDOVER.is_held

/* The other half is hold_rings. */
CT_INLINE int give_up_oldest(unsigned core) {
  HANDOVER.oldest = RECORDER.ring.opened - BLOCKS + 1;
  CT_FENCE();
  return !IS_SENDING();
}
#define GIVE_UP_OLDEST() give_up_oldest(core)
#else
#define IS_FULL() (RECORDER.ring.opened - RECORDER.ring.sent == BLOCKS)
#define IS_SENDING() RECORDER.sending
#define GIVE_UP_OLDEST() (RECORDER.ring.sent++, 1)
#endif

CT_INLINE int is_full(void) {
  CT_THIS_CORE;
  return IS_FULL();
}

CT_INLINE int open_block(void) {
  CT_THIS_CORE;
  if (is_full()) {
    if (IS_SENDING())
      return 0;
    ct_buffer_full();
    if (!is_full())
      advance_clock(ct_now());
    else if (!CT_FLIGHT_RECORDER || !GIVE_UP_OLDEST())
      return 0;
  }
  ct_clock_start();
  CT_FENCE();
  RECORDER.ring.opened++;
  CT_BARRIER();
#if CT_FLIGHT_RECORDER
  CT_OWN(ct_event_counts)[(RECORDER.ring.opened - 1) % BLOCKS] = RECORDER.events;
#endif
  return RECORDER.is_open = 1;
}

/* Only once the block is closed: a dump of memory tells by that whether a SYNC has the count. */
CT_INLINE void count_lost(void) {
  CT_THIS_CORE;
  CT_FENCE();
#if CT_CORES > 1
  HANDOVER.lost_before = RECORDER.ring.opened;
  CT_FENCE();
#endif
  if (RECORDER.ring.lost + 1)
    RECORDER.ring.lost++;
}

CT_NOINLINE uint8_t *ct_make_room(uint32_t now, size_t bytes) {
  CT_THIS_CORE;
  uint8_t *at = RECORDER.cursor;
  if (!has_begun())
    begin_afresh();
  advance_clock(now);
  ct_output.send_events = ct_send_events;
  if (!RECORDER.is_open || OFFSET_OF(at) % CT_BLOCK_BYTES + bytes > CT_BLOCK_ROOM - CT_SYNC_BYTES) {
    close_block();
    if (bytes > CT_BLOCK_ROOM - CT_SYNC_BYTES || !open_block()) {
      if (bytes)
        count_lost();
      return 0;
    }
    at = NEWEST_BLOCK;
  }
  RECORDER.end = NEWEST_BLOCK + CT_BLOCK_ROOM;
#if CT_CORES > 1
  RECORDER.object = 0;
#endif
  at =
      ct_put_sync(at, &RECORDER.coder, RECORDER.ring.wraps, RECORDER.ring.last, RECORDER.ring.lost);
  commit(CT_ON(core, at));
  COUNT_EVENTS(&RECORDER, RECORDER.ring.lost + (bytes != 0));
  CT_FENCE();
  RECORDER.ring.lost = 0;
  return at;
}

void ct_clock_tick(void) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint32_t now;
  if (CT_LOCK_FAILED() || CT_IS_STRAY(lock))
    return;
  ct_clock_period();
  now = ct_now();
  if (needs_sync(&RECORDER, now)) {
    advance_clock(now);
    if (has_begun())
      RECORDER.end = RECORDER.cursor;
  }
  ct_port_unlock(lock);
}

void ct_event(_ct_tag_t tag, const _ct_tag_t *data, unsigned count) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  if (begin(CT_ON(core, ANY_TIME), CT_EVENT_BYTES(count), &at, &ticks))
    commit(CT_ON(core, ct_put_event(at, ticks, (uint32_t)tag, data, count)));
  if (count && tag >> CT_TAG_TYPE_SHIFT == CT_TAG_TASK_ENTER >> CT_TAG_TYPE_SHIFT)
    RECORDER.running = data[count - 1];
#if CT_CORES > 1
  if (tag >> CT_TAG_TYPE_SHIFT == CT_TAG_TASK_EXIT >> CT_TAG_TYPE_SHIFT)
    RECORDER.running = 0;
#endif
#if CT_KEPT_NAMES
  ct_keep_name(tag, data, count, FIRST_RECORDER.ring.opened);
#endif
#if CT_KEEPS_WAITS
  ct_keep_for_waits(tag, data, count, RECORDER.ring.opened);
#endif
  ct_port_unlock(lock);
}

static void site_event(_ct_tag_t site, unsigned op, struct ct_recorder *recorder,
                       const uint8_t *last_byte);

#if CT_MEASURES_COST
#include "ct_cost.h"
#define ANNOUNCE_SITE_EVENTS() (void)ANNOUNCE(send_cost_and_events, send_cost_and_events)
#else
#define measure_in_block() ((void)0)
#define ANNOUNCE_SITE_EVENTS() (void)ANNOUNCE(send_events, ct_send_events)
#endif

/* When the function event that does not fit read the clock. One more argument would cost all. */
#if CT_CORES > 1
#define TIME_OF_MISFIT recorder->time_of_misfit
#else
static CT_BULK uint32_t time_of_misfit;
#define TIME_OF_MISFIT time_of_misfit
#endif

static CT_NOINLINE void site_event_after_sync(_ct_tag_t site, unsigned op,
                                              struct ct_recorder *recorder, ct_lock_t lock) {
  CT_THIS_CORE;
  uint8_t *at;
  if (recorder != &RECORDER) {
    recorder->end = 0;
  } else if ((at = ct_make_room(TIME_OF_MISFIT, CT_SHORT_BYTES)) != 0) {
    uint32_t now, ticks = 0;
    measure_in_block();
    /* The time from the SYNC to the event tells profiles how long all this took. */
    now = ct_now();
    if (CT_MEASURES_COST && !needs_sync(recorder, now)) {
      ticks = now - recorder->ring.last;
      recorder->ring.last = now;
    }
    recorder->coder.site = site;
    commit(CT_ON(core, put_rare_number(put_rare_number(at, (ticks << CT_OP_BITS) + op), site)));
  }
  ct_port_unlock(lock);
}

/* Its only call is its last act, so it has few registers to save. It is given what core 0 has. */
static CT_NOINLINE void site_event(_ct_tag_t site, unsigned op, struct ct_recorder *recorder,
                                   const uint8_t *last_byte) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t now;
  if (CT_LOCK_FAILED() || CT_IS_STRAY(lock))
    return;
#if CT_CORES > 1
  recorder += core;
  last_byte += core * sizeof BUFFER;
#endif
  ANNOUNCE_SITE_EVENTS();
  now = ct_now();
  if (CT_UNLIKELY(!*last_byte || !fits(recorder, last_byte, now, CT_SHORT_BYTES))) {
    TIME_OF_MISFIT = now;
    site_event_after_sync(site, op, recorder, lock);
    return;
  }
  at = recorder->cursor;
  at = ct_put_site(at, &recorder->coder, ticks_to(recorder, now), op, site);
  CT_FENCE();
  recorder->cursor = at;
  ct_port_unlock(lock);
}

void ct_function_enter(unsigned long site) {
  CT_IF_STACK_IS_DEEPER(ct_stack_reached(CT_CALLERS_STACK_POINTER()));
  site_event(site, CT_OP_FUNCTION_ENTER, &FIRST_RECORDER, &FIRST_LAST_BYTE);
}

void ct_function_exit(unsigned long site) {
  site_event(site, CT_OP_FUNCTION_EXIT, &FIRST_RECORDER, &FIRST_LAST_BYTE);
}

void ct_probe_hit(unsigned long site) {
  site_event(site, CT_OP_PROBE, &FIRST_RECORDER, &FIRST_LAST_BYTE);
}

_ct_tag_t ct_running_task(void) {
  CT_THIS_CORE;
  return RECORDER.running;
}

void ct_task_enter(_ct_tag_t id) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  RECORDER.running = id;
  if (begin(CT_ON(core, ANY_TIME), CT_SHORT_BYTES, &at, &ticks))
    commit(CT_ON(
        core, ct_put_change(ct_put_head(at, ticks, CT_OP_TASK_ENTER), &RECORDER.coder.task, id)));
  ct_port_unlock(lock);
}

static CT_NOINLINE uint8_t *put_exit_by_id(uint8_t *at, uint32_t ticks, _ct_tag_t id) {
  return ct_put_event(at, ticks, CT_TAG_TASK_EXIT | CT_TAG_BY_ID, &id, 1);
}

CT_INLINE uint8_t *put_exit(CT_ON(unsigned core, uint8_t *at), uint32_t ticks, _ct_tag_t id) {
  if (CT_UNLIKELY(id != RECORDER.coder.task))
    return put_exit_by_id(at, ticks, id);
  return ct_put_head(at, ticks, CT_OP_TASK_EXIT);
}

void ct_task_exit(_ct_tag_t id) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
#if CT_CORES > 1
  RECORDER.running = 0;
#endif
  if (begin(CT_ON(core, TASKS_RUN), CT_EVENT_BYTES(1), &at, &ticks))
    commit(CT_ON(core, put_exit(CT_ON(core, at), ticks, id)));
  ct_port_unlock(lock);
}

void ct_task_switch(_ct_tag_t from, _ct_tag_t to) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  RECORDER.running = to;
  if (begin(CT_ON(core, TASKS_RUN), CT_EVENT_BYTES(1) + CT_NUMBER_BYTES + 1, &at, &ticks)) {
    at = put_exit(CT_ON(core, at), ticks, from);
    commit(
        CT_ON(core, ct_put_change(ct_put_head(at, 0, CT_OP_TASK_ENTER), &RECORDER.coder.task, to)));
    COUNT_EVENTS(&RECORDER, 1);
  } else {
    count_lost();
  }
  ct_port_unlock(lock);
}

void ct_allocated(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block, _ct_tag_t size) {
  ct_lock_t lock = (CT_SEND_ALLOCATION_BACKTRACE(tag), ct_port_lock());
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  if (begin(CT_ON(core, ANY_TIME), CT_MEMORY_BYTES, &at, &ticks)) {
    at = ct_put_block(at, &RECORDER.coder, ticks, tag, heap, (uintptr_t)block);
    commit(CT_ON(core, tag < CT_TAG_FREE ? ct_put_number(at, size) : at));
  }
  ct_port_unlock(lock);
}

void ct_freed(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block) {
  ct_allocated(tag, heap, block, 0);
}

/* For several cores, ct_rings.c has this. */
#if CT_CORES == 1

#if CT_FLIGHT_RECORDER
static void send_count(struct ct_writer *writer, uint32_t block) {
  struct ct_event_count_frame frame;
  frame.stream = 0;
  frame.block = block;
  frame.events = ct_event_counts[block % BLOCKS];
  ct_write_frame(writer, CT_FRAME_EVENT_COUNT, &frame, sizeof frame, 0, 0);
}
#endif

/* Under the lock. Closes the newest block with the count of what was dropped, and returns whether
   there was room for that. */
CT_INLINE uint8_t close_account(void) {
  if (ct_recorder.ring.lost)
    ct_make_room(ct_now(), 0);
  close_block();
  return !ct_recorder.ring.lost;
}

/* Sends or counts every event up to one instant; later ones, such as the sink's own, wait for the
   next call. In a full buffer that instant is when the first block is free again: the lock is held
   from then until the count is in it, or an interrupt could take the room. */
void ct_send_events(struct ct_writer *writer, int in_dump) {
  struct ct_events_frame frame;
  uint32_t end = 0;
  uint8_t closed = 0;
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  if (!has_begun())
    ct_make_room(ct_now(), 0);
  frame.stream = 0;
  frame.block = ct_recorder.ring.sent;
  ct_recorder.sending = 1;
#if CT_FLIGHT_RECORDER
  if (frame.block != ct_recorder.ring.opened) {
    ct_port_unlock(lock);
    send_count(writer, frame.block);
    lock = ct_port_lock();
  }
#endif
  for (;;) {
    const uint8_t *block = ct_buffer[frame.block % BLOCKS];
    if (!closed) {
      closed = close_account();
      end = ct_recorder.ring.opened;
    }
    if (frame.block == end)
      break;
    ct_port_unlock(lock);
    ct_write_frame(writer, CT_FRAME_EVENTS, &frame, sizeof frame, block, block[CT_BLOCK_ROOM]);
    lock = ct_port_lock();
    ct_recorder.ring.sent = ++frame.block;
  }
  ct_recorder.sending = 0;
  ct_port_unlock(lock);
#if CT_KEPT_NAMES
  if (in_dump)
    ct_send_names(writer);
#endif
  (void)in_dump;
}

#endif
#endif
