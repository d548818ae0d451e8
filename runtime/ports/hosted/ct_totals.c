/* --calls=totals with threads. Each keeps time as a context of ../../src/ct_totals.c does, and adds
   to the rows atomically. A signal handler counts as called by what it interrupts. */
#include "ct_process.h"

#include "../../include/ct_totals.h"

#if defined(__TINYC__)
/* It has no cleanup attribute, so its code has no such probes. */
#define ct_write_totals_cost(writer) ((void)0)
#else

typedef struct ct_totals_row ct_row;

typedef struct {
  ct_row *row;
  uint64_t time, own;
  uint64_t total; /* what this thread had added to the row's */
  pid_t thread;   /* another after a fork, or if a coroutine has moved */
} __attribute__((__packed__, __may_alias__)) ct_open_call;

#if __SIZEOF_POINTER__ == 8
#define ct_add_to_sum(sum, value) ((void)__atomic_fetch_add(sum, value, __ATOMIC_RELAXED))
#define ct_flag_sum(sum, flag) ((void)__atomic_fetch_or(sum, flag, __ATOMIC_RELAXED))
#else
#define CT_HALF(sum, high) ((uint32_t *)(sum) + ((high) ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)))
CT_INLINE void ct_add_to_sum(uint64_t *sum, uint64_t value) {
  const uint32_t low = __atomic_add_fetch(CT_HALF(sum, 0), (uint32_t)value, __ATOMIC_RELAXED);
  const uint32_t high = (uint32_t)(value >> 32) + (low < (uint32_t)value);
  if (high)
    __atomic_fetch_add(CT_HALF(sum, 1), high, __ATOMIC_RELAXED);
}
#define ct_flag_sum(sum, flag)                                                                     \
  ((void)__atomic_fetch_or(CT_HALF(sum, 1), (uint32_t)((flag) >> 32), __ATOMIC_RELAXED))
#endif

/* Null if the thread has called too many functions. */
CT_INLINE uint64_t *ct_own_total(struct ct_thread *thread, const ct_row *row) {
  enum { CT_TRIES = 64 };
  const uintptr_t address = (uintptr_t)row, first = address / sizeof *row;
  unsigned tries;
  for (tries = 0; tries != CT_TRIES; ++tries) {
    struct ct_own_total *entry = &thread->totals[(first + tries * 263) % CT_OWN_TOTALS];
    if (!entry->row)
      entry->row = address;
    if (entry->row == address)
      return &entry->ticks;
  }
  return 0;
}

/* The thread's time, and `done` of the same moment whatever a signal handler adds to it. */
CT_INLINE uint64_t ct_thread_time(const struct ct_thread *thread, uint64_t *done) {
  uint64_t offset, now;
  do {
    offset = thread->totals_offset;
    *done = thread->totals_done;
    now = ct_now();
  } while (offset != thread->totals_offset || *done != thread->totals_done);
  return now - offset;
}

static void ct_write_totals_cost(struct ct_writer *writer) {
  struct ct_totals_frame frame;
  if (ct_process->totals_state != CT_COST_IS_KNOWN)
    return;
  frame.inside = ct_process->totals_inside << CT_COST_FRACTION_BITS;
  frame.outside = ct_process->totals_outside << CT_COST_FRACTION_BITS;
  frame.flags = CT_COST_CLOCK_MOVES | CT_COST_OF_THREADS;
  ct_write_frame(writer, CT_FRAME_TOTALS, &frame, sizeof frame, 0, 0);
}

static CT_NOINLINE void ct_call_with_probes(ct_row *row) {
  ct_open_call call;
  ct_totals_enter(&call, row);
  ct_totals_exit(&call);
  CT_BARRIER();
}

/* The fastest of some batches, as the thread may be preempted. */
static CT_NOINLINE void ct_measure_totals_cost(struct ct_thread *thread) {
  enum { CT_BATCHES = 16, CT_ROUNDS = 32 };
  const uint64_t start = ct_now(), done = thread->totals_done;
  uint64_t whole = UINT64_MAX, inside = 0;
  unsigned batch, round;
  ct_row row;
  ct_enter();
  if (ct_process->totals_state == CT_COST_IS_UNKNOWN) {
    ct_process->totals_state = CT_COST_IS_BEING_MEASURED;
    for (batch = 0; batch != CT_BATCHES; ++batch) {
      uint64_t ticks = ct_now();
      row.calls = row.longest = 1;
      row.self = row.total = 0;
      for (round = 0; round != CT_ROUNDS; ++round)
        ct_call_with_probes(&row);
      if ((ticks = ct_now() - ticks) < whole) {
        whole = ticks;
        inside = row.self;
      }
    }
    ct_process->totals_inside = (uint32_t)(inside / CT_ROUNDS);
    ct_process->totals_outside = (uint32_t)((whole - inside) / CT_ROUNDS);
    ct_process->totals_state = CT_COST_IS_KNOWN;
    ct_write_totals_cost(&ct_capture);
    thread->totals_done = done;
    thread->totals_offset += ct_now() - start;
  }
  ct_leave();
}

CT_INLINE void ct_count_call(ct_row *row) {
  uint32_t seen = __atomic_load_n(&row->calls, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&row->calls, &seen, seen + 1 ? seen + 1 : 1, 1,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  if (!seen) {
    ct_add_to_sum(&row->self, CT_SUM_ZERO);
    ct_add_to_sum(&row->total, CT_SUM_ZERO);
  } else if (!(seen + 1) && CT_TOTAL_ROUNDS(row->total) < CT_MOST_ROUNDS) {
    ct_add_to_sum(&row->total, CT_TOTAL_ROUND);
  }
}

CT_NOINLINE void ct_totals_enter(void *frame, volatile void *counters) {
  ct_open_call *call = (ct_open_call *)frame;
  struct ct_thread *thread = ct_current_thread();
  const uint64_t *total;
  uint64_t done;
  call->row = (ct_row *)(uintptr_t)counters;
  call->thread = 0;
  ct_count_call(call->row);
  if (!thread)
    return;
  if (CT_UNLIKELY(ct_process->totals_state == CT_COST_IS_UNKNOWN))
    ct_measure_totals_cost(thread);
  total = ct_own_total(thread, call->row);
  call->thread = thread->id;
  call->total = total ? *total : 0;
  call->time = ct_thread_time(thread, &done);
  call->own = call->time - done;
  thread->totals_offset += ct_process->totals_inside;
}

CT_NOINLINE void ct_totals_exit(void *frame) {
  const ct_open_call *call = (const ct_open_call *)frame;
  struct ct_thread *thread = ct_current_thread();
  ct_row *row = call->row;
  uint64_t time, done, self, added, *total;
  uint32_t longest, seen;
  if (!__atomic_load_n(&row->calls, __ATOMIC_RELAXED)) /* it was cleared during the call */
    return;
  if (!thread || thread->id != call->thread) {
    ct_flag_sum(&row->total, CT_TOTAL_LACKS_TIME);
    return;
  }
  time = ct_thread_time(thread, &done);
  self = time - done - call->own;
  added = time - call->time;
  thread->totals_done += self;
  thread->totals_offset += ct_process->totals_outside;
  longest = CT_LONGEST_OF((int64_t)added);
  if ((total = ct_own_total(thread, row)) != 0) {
    added -= *total - call->total; /* its calls of itself */
    *total += added;
  } else {
    ct_flag_sum(&row->total, CT_TOTAL_IN_DOUBT);
  }
  ct_add_to_sum(&row->self, self);
  ct_add_to_sum(&row->total, added);
  seen = __atomic_load_n(&row->longest, __ATOMIC_RELAXED);
  while (longest > seen && !__atomic_compare_exchange_n(&row->longest, &seen, longest, 1,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

#endif

void ct_measure_totals(void) {}
