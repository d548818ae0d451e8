/* Makes a 32-bit count of ticks of whichever clock CT_CLOCK names. For the recorder and the totals,
   which call these under the lock:
     ct_now()           the count; it may wrap
     ct_clock_period()  ct_clock_tick was called */
#ifndef CT_CLOCK_H
#define CT_CLOCK_H

#include "ct_config.h"
#include "ct_state.h"

/* The files of the recorder share one clock, and the totals have their own. */
#ifndef CT_CLOCK_STORAGE
#define CT_CLOCK_STORAGE static
#endif
#ifndef CT_CLOCK_HAS_FACTS
#define CT_CLOCK_HAS_FACTS 1
#endif

#if CT_CLOCK == CT_CLOCK_SYSTICK

/* COUNTFLAG is left alone: reading would clear it, and tickless kernels depend on it. */
#define CT_SYSTICK_LOAD (*(volatile uint32_t *)0xe000e014UL)
#define CT_SYSTICK_VALUE (*(volatile uint32_t *)0xe000e018UL)
#define CT_SYSTICK_PENDING (*(volatile uint32_t *)0xe000ed04UL & 1UL << 26)

CT_CLOCK_STORAGE struct ct_systick {
  uint32_t period_start, latest;
  uint32_t ahead; /* a wrap was seen before its handler ran */
} ct_systick;

CT_INLINE uint32_t ct_systick_time(void) {
  uint32_t value = CT_SYSTICK_VALUE;
  return ct_systick.period_start + (value ? CT_SYSTICK_LOAD + 1 - value : 0);
}

static uint32_t ct_now(void) {
  uint32_t now = ct_systick_time();
  if ((CT_SYSTICK_PENDING && !ct_systick.ahead) || (int32_t)(now - ct_systick.latest) < 0) {
    ct_systick.period_start += CT_SYSTICK_LOAD + 1;
    ct_systick.ahead = 1;
    now = ct_systick_time();
    /* The application has shortened the period. */
    if ((int32_t)(now - ct_systick.latest) < 0) {
      ct_systick.period_start += ct_systick.latest - now;
      now = ct_systick.latest;
    }
  }
  return ct_systick.latest = now;
}

CT_INLINE void ct_clock_period(void) {
  if (!ct_systick.ahead)
    ct_systick.period_start += CT_SYSTICK_LOAD + 1;
  ct_systick.ahead = 0;
}

#else

#define ct_clock_period() ((void)0)

#if CT_CLOCK == CT_CLOCK_USER && !defined(CT_CLOCK_READ)
uint32_t ct_clock(void);
#define CT_CLOCK_READ() ct_clock()
#endif

#if CT_CLOCK == CT_CLOCK_NONE
#define ct_now() ((uint32_t)0)
#elif CT_CLOCK == CT_CLOCK_CYCLES
#ifndef CT_PORT_CYCLES
#error "this port has no cycle counter; use another CT_CLOCK"
#endif
#define ct_now() CT_PORT_CYCLES()
#elif CT_CLOCK_BITS >= 32
/* Not a macro, in which the user's names could be taken for our locals. */
CT_INLINE uint32_t ct_now(void) { return (uint32_t)(CT_CLOCK_READ()); }
#elif CT_CORES > 1
/* Any core moves it on, and may be a little behind the one that did so last. */
CT_CLOCK_STORAGE volatile uint32_t ct_widened;
CT_INLINE uint32_t ct_narrow_now(void) { return (uint32_t)(CT_CLOCK_READ()); }
CT_INLINE uint32_t ct_now(void) {
  const uint32_t wrap = 1UL << CT_CLOCK_BITS, base = ct_widened - wrap / 8;
  uint32_t now;
  CT_FENCE();
  now = base + (ct_narrow_now() - base) % wrap;
  return ct_widened = now;
}
#else
CT_CLOCK_STORAGE uint32_t ct_widened;
CT_INLINE uint32_t ct_now(void) {
  uint32_t narrow = (uint32_t)(CT_CLOCK_READ());
  return ct_widened += (narrow - ct_widened) & ((1UL << CT_CLOCK_BITS) - 1);
}
#endif

#endif

#if CT_CLOCK == CT_CLOCK_CYCLES && defined(CT_PORT_START_CYCLES)
#define ct_clock_start() CT_PORT_START_CYCLES()
#else
#define ct_clock_start() ((void)0)
#endif

#ifndef CT_CLOCK_STOPS_IN_HALT
#if CT_CLOCK == CT_CLOCK_SYSTICK || (CT_CLOCK == CT_CLOCK_CYCLES && defined(__ARM_ARCH))
#define CT_CLOCK_STOPS_IN_HALT 1
#else
#define CT_CLOCK_STOPS_IN_HALT 0
#endif
#endif

#if CT_CLOCK == CT_CLOCK_NONE
#define CT_CLOCK_FLAGS 0
#elif CT_CLOCK_STOPS_IN_HALT
#define CT_CLOCK_FLAGS (CT_RUN_TIMED | CT_CLOCK_STOPS)
#else
#define CT_CLOCK_FLAGS CT_RUN_TIMED
#endif

#if defined(__GNUC__)
#define CT_CONSTANT_HZ (__builtin_constant_p(CT_CLOCK_HZ) ? (uint32_t)(CT_CLOCK_HZ) : 0)
#else
#define CT_CONSTANT_HZ 0
#endif
#define CT_QUOTE(text) #text
#define CT_TEXT_OF(macro) CT_QUOTE(macro)

/* For a debugger. The recorder cannot work out CT_CLOCK_HZ, which may call instrumented code. */
#if CT_CLOCK_HAS_FACTS
#if CT_TOTALS
__attribute__((__weak__))
#endif
const struct ct_clock_facts {
  struct ct_clock_rate rate;
  char text[sizeof CT_TEXT_OF((CT_CLOCK_HZ))];
} ct_clock_facts CT_USED = {{CT_CLOCK_FLAGS, CT_CONSTANT_HZ}, CT_TEXT_OF((CT_CLOCK_HZ))};
#endif

#endif
