/* --calls=totals on one core.

   Each task and each level of interrupt is a context, whose time stands still while another runs
   and while a probe does. `done` is the self time of its calls that have returned, so time less
   `done` stands still during a callee too. A call notes both in its own frame as it begins.

   The state holds only numbers, so calls that never return, and any bytes in the RAM, are safe. */
#define CT_TOTALS_C
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_TOTALS

#include "../include/ct_totals.h"
#include "ct_clock.h"
#include "ct_totals_contexts.h"

struct ct_totals_frame ct_totals_cost CT_USED;

typedef struct ct_totals_row row_t;

typedef struct {
  row_t *row;
  uint32_t key, own, time;
  uint32_t total; /* the row's, which grows if this function returns from another call meanwhile */
} __attribute__((__may_alias__)) call_t;

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LAST_CONTEXT(row) (((uint8_t *)&(row)->self)[0])
#else
#define LAST_CONTEXT(row) (((uint8_t *)&(row)->self)[7])
#endif

#ifdef CT_PORT_LOCK_FAILED
#define HAS_LOCK() (!CT_UNLIKELY(CT_PORT_LOCK_FAILED()))
#else
#define HAS_LOCK() 1
#endif

#include "ct_totals_usual.h"

enum { MOST_ROUNDS = 256, ENOUGH_TICKS = 512, MOST_ROUNDING = 1024 };

static CT_NOINLINE void without_probes(void) { CT_BARRIER(); }

static row_t trial_row;

static CT_NOINLINE void with_probes(void) {
  call_t call;
  ct_totals_enter(&call, &trial_row);
  ct_totals_exit(&call);
  CT_BARRIER();
}

/* Pauses of many lengths, so that a coarse clock ticks at every point of the call. */
static CT_NOINLINE uint32_t ticks_of(void (*function)(void), unsigned rounds) {
  uint32_t start = ct_now();
  while (rounds--) {
    unsigned pause = rounds * 0x9dU >> 4 & 15;
    while (pause--)
      CT_BARRIER();
    function();
  }
  return ct_now() - start;
}

/* To `ticks` >> `shift`. Returns it as a ct_totals_frame has it. */
static uint32_t set_cost(struct cost *cost, uint32_t ticks, unsigned shift) {
  cost->ticks = ticks >> shift;
  cost->fraction = ticks << (32 - shift);
  return ticks << (CT_COST_FRACTION_BITS - shift);
}

/* Under the lock. It takes no time from any function. */
static void measure_cost(void) {
  const uint32_t start = ct_now(), time = start - live.offset, done = live.done, key = live.key;
  uint32_t whole, inside;
  unsigned rounds = 16, shift = 4;
  set_cost(&live.inside, 0, shift);
  set_cost(&live.outside, 0, shift);
  live.limit = TIME_LIMIT;
  for (;; rounds *= 4, shift += 2) {
    live.offset = ct_now();
    trial_row.calls = 1;
    trial_row.longest = CT_LONGEST_MOST;
    trial_row.total = 0;
    whole = ticks_of(with_probes, rounds);
    if (whole >= ENOUGH_TICKS || rounds == MOST_ROUNDS)
      break;
  }
  whole -= ticks_of(without_probes, rounds);
  inside = (uint32_t)trial_row.total;
  if ((int32_t)whole < (int32_t)inside)
    whole = inside;
  ct_totals_cost.inside = set_cost(&live.inside, inside, shift);
  ct_totals_cost.outside = set_cost(&live.outside, whole - inside, shift);
  ct_totals_cost.flags = CT_COST_CLOCK_MOVES;
  live.done = done;
  live.key = key;
  live.offset = ct_now() - time;
  __asm__ __volatile__("" : : "r"(&ct_clock_facts)); /* a debugger needs them */
}

/* The program may start its clock late. */
static CT_NOINLINE void prepare(void) {
  uint32_t now;
  if (CT_CLOCK == CT_CLOCK_NONE)
    live.limit = TIME_LIMIT;
  if (live.limit)
    return;
  ct_clock_start();
  now = ct_now();
  if (!live.has_looked) {
    unsigned pause = MOST_ROUNDS;
    live.has_looked = 1;
    live.first_reading = now;
    while (pause-- && (now = ct_now()) == live.first_reading) {
    }
  }
  if (now != live.first_reading)
    measure_cost();
}

void ct_measure_totals(void) {
  ct_lock_t lock = ct_port_lock();
  if (!CT_LOCK_FAILED()) {
    live.limit = live.has_looked = 0;
    prepare();
  }
  ct_port_unlock(lock);
}

/* The first call, and the first of each round of the count. */
CT_INLINE void count_rare_call(row_t *row) {
  uint32_t start;
  prepare();
  start = ct_now();
  if (!row->calls) {
    row->longest = CT_LONGEST_IS_WATCHED;
    row->self = row->total = CT_SUM_ZERO;
  } else if (CT_TOTAL_ROUNDS(row->total) < CT_MOST_ROUNDS) {
    row->total += CT_TOTAL_ROUND;
  }
  CT_BARRIER();
  row->calls = 1;
  live.offset += ct_now() - start;
}

static CT_NOINLINE void begin_rare_call(call_t *call, row_t *row, ct_lock_t lock) {
  if (CT_LOCK_FAILED()) {
    call->row = row;
    call->key = NO_CONTEXT;
    return;
  }
  count_rare_call(row);
  begin_call(call, row, ct_now());
  ct_port_unlock(lock);
}

CT_NOINLINE void ct_totals_enter(void *call, volatile void *counters) {
  row_t *row = (row_t *)(uintptr_t)counters;
  const ct_lock_t lock = ct_port_lock();
  uint32_t calls;
  if (HAS_LOCK() && (calls = row->calls + 1) > 1) {
    row->calls = calls;
    begin_call((call_t *)call, row, ct_now());
    ct_port_unlock(lock);
  } else {
    begin_rare_call((call_t *)call, row, lock);
  }
}

/* What a call adds to the total, without the calls of the same function that it has made. */
CT_INLINE int64_t without_recursion(const call_t *call, int64_t elapsed, int64_t self) {
  row_t *row = call->row;
  const int64_t meanwhile = widened((uint32_t)row->total - call->total);
  const int is_mine = LAST_CONTEXT(row) == SLOT_OF(call->key);
  if (meanwhile && is_mine)
    row->longest |= CT_LONGEST_IS_WATCHED;
  if (row->longest <= CT_LONGEST_IS_WATCHED)
    return elapsed;
  if (!is_mine || (meanwhile && elapsed > MOST_TICKS))
    row->total |= CT_TOTAL_IN_DOUBT;
  /* The row was cleared meanwhile. A coarse clock explains only a little less than nothing. */
  if (meanwhile < -MOST_ROUNDING) {
    row->total |= CT_TOTAL_IN_DOUBT;
    return self;
  }
  return row->total & CT_TOTAL_IN_DOUBT && elapsed - meanwhile < self ? self : elapsed - meanwhile;
}

/* In the call's own context. */
CT_INLINE void add_rare_call(const call_t *call, uint32_t now) {
  row_t *row = call->row;
  const uint32_t time = now - live.offset, self = time - live.done - call->own;
  const uint32_t epochs = (live.key - call->key) / EPOCH;
  const int64_t elapsed = widened(time) - widened(call->time) + (int64_t)epochs * EPOCH_TICKS;
  const uint32_t longest = CT_LONGEST_OF(elapsed);
  if (epochs && SLOT_OF(call->key) == OTHER_TASKS) {
    row->total |= CT_TOTAL_LACKS_TIME;
    return;
  }
  if (elapsed > MOST_TICKS)
    row->total |= CT_TOTAL_LACKS_TIME;
  {
    const int64_t added = without_recursion(call, elapsed, widened(self));
    row->total += (uint64_t)added;
  }
  row->self += (uint64_t)widened(self);
  live.done += self;
  if (row->longest == CT_LONGEST_IS_WATCHED)
    row->longest = 0;
  if (longest > (row->longest & CT_LONGEST_MOST))
    row->longest = (row->longest & CT_LONGEST_IS_WATCHED) | longest;
}

/* A scheduler's function may begin in one context and end in another. Its time is what passed in
   the first. A row without calls was cleared during this one. */
static CT_NOINLINE void end_rare_call(call_t *call, uint32_t now, ct_lock_t lock) {
  const unsigned running = SLOT_OF(live.key), own = SLOT_OF(call->key);
  if (CT_LOCK_FAILED())
    return;
  if (own < CONTEXTS && call->row->calls) {
    if (own != running)
      change_context(own, now);
    add_rare_call(call, now);
    LAST_CONTEXT(call->row) = (uint8_t)own;
    if (own != running)
      change_context(running, now);
  }
  keep_time_low(now);
  /* A call that took no time ends in its place, so that the cost is the measured one. */
  call->row = &trial_row;
  call->key = live.key;
  call->time = now - live.offset;
  call->own = call->time - live.done;
  call->total = (uint32_t)trial_row.total;
  if (!live.limit) {
    prepare();
  } else {
    now = ct_now();
    live.offset = now - call->time;
    end_usual_call(call, now);
  }
  ct_port_unlock(lock);
}

CT_NOINLINE void ct_totals_exit(void *call) {
  const ct_lock_t lock = ct_port_lock();
  uint32_t now = 0;
  if (HAS_LOCK() && end_usual_call((call_t *)call, now = ct_now()))
    ct_port_unlock(lock);
  else
    end_rare_call((call_t *)call, now, lock);
}

#endif
