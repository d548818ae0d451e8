/* Sends events. A signal handler that finds its thread in the middle of one leaves its own in a
   queue, which the interrupted call then empties. */
#include "ct_process.h"

/* An entry of the queue: these, and then the data. */
enum { CT_QUEUED_TAG, CT_QUEUED_COUNT, CT_QUEUED_TIME_HIGH, CT_QUEUED_TIME_LOW, CT_QUEUED_DATA };

/* What the kernel puts on the stack for a signal is larger than this on every processor. */
enum { CT_SIGNAL_FRAME_AT_LEAST = 256 };

static uint8_t *ct_encode(struct ct_thread *thread, _ct_tag_t ticks, _ct_tag_t tag,
                          const _ct_tag_t *data, unsigned count) {
  _ct_tag_t kind = tag & CT_TAG_CLASS_MASK, site = tag & CT_TAG_SITE_MASK;
  struct ct_coder *coder = &thread->coder;
  uint8_t *at = thread->at;
  /* The threads of a simulated RTOS take turns, so its task events have one order too. */
  if (kind >= CT_TAG_ALLOCATE && kind != CT_TAG_LOST)
    at = ct_put_order(at, coder, ct_fetch_add(&ct_process->order, 1));
  if (kind == CT_TAG_FUNCTION_ENTER && !count)
    return ct_put_site(at, coder, ticks, CT_OP_FUNCTION_ENTER, site);
  if (kind == CT_TAG_FUNCTION_EXIT && !count)
    return ct_put_site(at, coder, ticks, CT_OP_FUNCTION_EXIT, site);
  if (kind == CT_TAG_ALLOCATE && count == 3)
    return ct_put_number(ct_put_block(at, coder, ticks, tag, data[0], data[1]), data[2]);
  if (kind == CT_TAG_FREE && count == 2)
    return ct_put_block(at, coder, ticks, tag, data[0], data[1]);
  return ct_put_event(at, ticks, (uint32_t)tag, data, count);
}

CT_INLINE uint64_t ct_not_before(const struct ct_thread *thread, uint64_t time) {
  return time < thread->time ? thread->time : time;
}

static void ct_record(struct ct_thread *thread, uint64_t time, _ct_tag_t tag, const _ct_tag_t *data,
                      unsigned count) {
  time = ct_not_before(thread, time);
  if (thread->at >= thread->limit) {
    if (!ct_next_block(thread, time))
      return;
  } else if (thread->lost || time - thread->time > CT_MAX_TICKS) {
    ct_sync(thread, time);
  }
  ct_commit(thread, ct_encode(thread, (_ct_tag_t)(time - thread->time), tag, data, count));
  thread->time = time;
  /* Nobody is left to write what the C library does on its way out. */
  if (ct_process->finished_by == thread->id) {
    ct_enter();
    ct_close_block(thread);
    ct_output_frame(CT_FRAME_END, 0, 0, 0);
    ct_leave();
  }
}

static void ct_enqueue(struct ct_thread *thread, _ct_tag_t tag, const _ct_tag_t *data,
                       unsigned count) {
  uint64_t time = ct_now();
  unsigned long size = CT_QUEUED_DATA + count, start = ct_fetch_add(&thread->queued, size);
  _ct_tag_t *entry;
  if (start + size > CT_QUEUE_WORDS) {
    ct_fetch_add(&thread->queued, -size);
    ct_fetch_add(&thread->lost, 1);
    return;
  }
  entry = thread->queue + start;
  entry[CT_QUEUED_TAG] = tag;
  entry[CT_QUEUED_COUNT] = count;
  entry[CT_QUEUED_TIME_HIGH] = (uint32_t)(time >> 32);
  entry[CT_QUEUED_TIME_LOW] = (uint32_t)time;
  while (count--)
    entry[CT_QUEUED_DATA + count] = data[count];
}

static void ct_empty_queue(struct ct_thread *thread) {
  unsigned long next = 0, lost;
  ct_enter(); /* so that no handler adds to it meanwhile */
  lost = thread->lost;
  thread->lost = 0;
  while (next + CT_QUEUED_DATA <= thread->queued && next + CT_QUEUED_DATA <= CT_QUEUE_WORDS) {
    const _ct_tag_t *entry = thread->queue + next;
    next += CT_QUEUED_DATA + entry[CT_QUEUED_COUNT];
    if (entry[CT_QUEUED_COUNT] <= CT_PENDING_TAGS && next <= CT_QUEUE_WORDS)
      ct_record(thread, (uint64_t)entry[CT_QUEUED_TIME_HIGH] << 32 | entry[CT_QUEUED_TIME_LOW],
                entry[CT_QUEUED_TAG], entry + CT_QUEUED_DATA, (unsigned)entry[CT_QUEUED_COUNT]);
  }
  if (lost)
    ct_record(thread, thread->time, CT_TAG_LOST, &lost, 1);
  thread->queued = 0;
  ct_leave();
}

/* A handler runs deeper in the stack than what it interrupts, or on a stack of its own. Otherwise
   the busy call was left by a longjmp out of a handler. */
static int ct_was_abandoned(const struct ct_thread *thread, uintptr_t here) {
  stack_t alternate;
  return here >= thread->busy && !CT_SYSTEM(sigaltstack, 0, &alternate) &&
         !(alternate.ss_flags & SS_ONSTACK);
}

/* Its event may be half written. Going back to the last whole one, and starting afresh from there,
   costs at most that event. */
static void ct_recover(struct ct_thread *thread) {
  _ct_tag_t one = 1;
  if (thread->limit) {
    ct_enter();
    ct_close_block(thread);
    ct_leave();
  }
  ct_record(thread, thread->time, CT_TAG_LOST, &one, 1);
}

/* Writes out the queue of a thread that will not return to the call that it interrupted. */
static void ct_rescue_queue(void) {
  struct ct_thread *thread = ct_thread_with_id(ct_thread_id());
  if (thread && thread->busy && thread->queued) {
    ct_recover(thread);
    ct_empty_queue(thread);
    thread->busy = 0;
  }
}

CT_INLINE void ct_finish_event(struct ct_thread *thread, uintptr_t here) {
  for (;;) {
    CT_BARRIER();
    thread->busy = 0;
    if (!thread->queued)
      return;
    thread->busy = here;
    ct_empty_queue(thread);
  }
}

void ct_event(_ct_tag_t tag, const _ct_tag_t *data, unsigned count) {
  struct ct_thread *thread = ct_current_thread();
  uintptr_t here = (uintptr_t)&thread;
  int was_busy;
  if (!thread) {
    /* Blocks that the loader makes for itself are none of the program's. */
    if (!ct_process && (tag & CT_TAG_SITE_MASK) != CT_FOREIGN_SITE)
      ++ct_lost_before_start;
    return;
  }
  if (count > CT_PENDING_TAGS) {
    ct_fetch_add(&thread->lost, 1);
    return;
  }
  was_busy = thread->busy != 0;
  if (was_busy && !ct_was_abandoned(thread, here + CT_SIGNAL_FRAME_AT_LEAST)) {
    ct_enqueue(thread, tag, data, count);
    return;
  }
  thread->busy = here;
  CT_BARRIER();
  if (was_busy)
    ct_recover(thread);
  if (thread->queued)
    ct_empty_queue(thread);
  /* The time from the SYNC to the event tells profiles what the new block took. */
  if (thread->at >= thread->limit)
    ct_next_block(thread, ct_not_before(thread, ct_now()));
  ct_record(thread, ct_now(), tag, data, count);
  ct_finish_event(thread, here);
}

CT_INLINE void ct_site_event(unsigned op, _ct_tag_t kind, _ct_tag_t site) {
  struct ct_thread *thread = ct_self();
  uintptr_t here = (uintptr_t)&here;
  if (thread && !(thread->busy | thread->queued)) {
    uint64_t now, ticks;
    thread->busy = here;
    CT_BARRIER();
    now = ct_now();
    ticks = now - thread->time;
    if (thread->at < thread->limit && ticks <= CT_MAX_TICKS) {
      thread->time = now;
      ct_commit(thread, ct_put_site(thread->at, &thread->coder, (_ct_tag_t)ticks, op, site));
      ct_finish_event(thread, here);
      return;
    }
    thread->busy = 0;
  }
  ct_event(kind | site, 0, 0);
}

void ct_function_enter(unsigned long site) {
  ct_site_event(CT_OP_FUNCTION_ENTER, CT_TAG_FUNCTION_ENTER, site);
}

void ct_function_exit(unsigned long site) {
  ct_site_event(CT_OP_FUNCTION_EXIT, CT_TAG_FUNCTION_EXIT, site);
}

void ct_probe_hit(unsigned long site) { ct_site_event(CT_OP_PROBE, CT_TAG_PROBE, site); }

void ct_task_enter(_ct_tag_t id) { ct_task_event(CT_TAG_TASK_ENTER, id, 0); }

void ct_task_exit(_ct_tag_t id) { ct_task_event(CT_TAG_TASK_EXIT, id, 0); }

void ct_task_switch(_ct_tag_t from, _ct_tag_t to) {
  ct_task_exit(from);
  ct_task_enter(to);
}

void ct_allocated(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block, _ct_tag_t size) {
  _ct_tag_t data[3];
  data[0] = heap;
  data[1] = (uintptr_t)block;
  data[2] = size;
  /* The unwinder allocates, so a foreign block gets no backtrace. */
  if ((tag & CT_TAG_SITE_MASK) != CT_FOREIGN_SITE)
    ct_send_backtrace(__builtin_return_address(0), 1);
  ct_event(tag, data, 3);
}

void ct_freed(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block) {
  _ct_tag_t data[2];
  data[0] = heap;
  data[1] = (uintptr_t)block;
  ct_event(tag, data, 2);
}

/* Weak, since an application may bring a driver of its own. */
__attribute((weak)) void ctDataTag(_ct_tag_t value) {
  struct ct_thread *thread = ct_current_thread();
  if (!thread)
    return;
  ct_enter();
  ct_pending_add(&thread->pending, 0, value);
  ct_leave();
}

__attribute((weak)) void ctTag(_ct_tag_t tag) {
  _ct_tag_t room[CT_PENDING_TAGS], *end = room + CT_PENDING_TAGS, *data;
  struct ct_thread *thread = ct_current_thread();
  if (!thread)
    return;
  ct_enter();
  data = ct_pending_take(&thread->pending, 0, tag, end);
  ct_leave();
  if (data)
    ct_event(tag, data, (unsigned)(end - data));
  else
    ct_fetch_add(&thread->lost, 1);
}

#ifdef __TINYC__
void ct_probe_count64(volatile unsigned long *counter) { ct_fetch_add(counter, 1); }

void ct_probe_count(volatile uint32_t *counter) {
  ct_lock_t lock = ct_port_lock();
  *counter += *counter != UINT32_MAX;
  ct_port_unlock(lock);
}

void ct_probe_bit(volatile unsigned char *bits, unsigned index) {
  unsigned char bit = (unsigned char)(1u << index % 8);
  if (!(bits[index / 8] & bit)) {
    ct_lock_t lock = ct_port_lock();
    bits[index / 8] |= bit;
    ct_port_unlock(lock);
  }
}
#else
void ct_probe_count(volatile uint32_t *counter) {
  uint32_t seen = *counter;
  while (seen != UINT32_MAX && !__atomic_compare_exchange_n(counter, &seen, seen + 1, 1,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

void ct_probe_bit(volatile unsigned char *bits, unsigned index) {
  unsigned char bit = (unsigned char)(1u << index % 8);
  if (!(bits[index / 8] & bit))
    __atomic_fetch_or(&bits[index / 8], bit, __ATOMIC_RELAXED);
}
#endif
