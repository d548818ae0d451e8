/* Keeps the events of several cores on one line of time. For ct_recorder.c alone, under the lock.

   The clock's wraps are counted for all in ct_period, so a core may be silent for any time. And no
   event is stamped before one that another core has already made: it takes that one's time, and a
   higher order. That settles ties and skew, and gives an order where there is no clock at all. */
#ifndef CT_ONE_TIME_H
#define CT_ONE_TIME_H

#define PERIODS (1U << CT_OP_BITS) /* in a wrap */
#define PERIOD_OF(time) ((uint32_t)(time) >> (32 - CT_OP_BITS))

volatile uint32_t ct_period;

static void advance_clock(uint32_t now) {
  CT_THIS_CORE;
  uint32_t period = ct_period;
  const uint32_t step = (PERIOD_OF(now) - period) % PERIODS;
  /* Another core has been first to see the next period. */
  if (step == PERIODS - 1 && period && PERIOD_OF(ct_now() + CT_CLOCK_SKEW) != PERIOD_OF(now))
    period--;
  else if (step)
    ct_period = period += step;
  if (period + 1 == RECORDER.period || (period == RECORDER.period && now < RECORDER.ring.last))
    return;
  RECORDER.ring.wraps = period / PERIODS;
  RECORDER.ring.last = now;
  CT_FENCE();
  RECORDER.period = period;
}

CT_NOINLINE uint32_t ct_follow(struct ct_recorder *own, const struct ct_recorder *other,
                               uint32_t now) {
  const uint32_t period = CT_FRESH(other->period);
  uint32_t last, order;
  CT_FENCE();
  last = CT_FRESH(other->ring.last);
  order = CT_FRESH(other->order);
  if ((int32_t)(order - own->order) >= 0)
    own->order = order + 1;
  if (period != ct_period || PERIOD_OF(last) != PERIOD_OF(now) || last <= now)
    return now;
  /* It may just have overtaken us. */
  CT_FENCE();
  if ((int32_t)(last - ct_now()) > CT_CLOCK_SKEW)
    ct_doubts |= CT_DOUBT_CLOCKS_DIFFER;
  return last;
}

#endif
