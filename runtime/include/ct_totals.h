/* --calls=totals: a function's row among its unit's counters, for the target and the host tools
   alike. Times are in ticks, and the cost of the probes is already taken off. */
#ifndef CT_TOTALS_H
#define CT_TOTALS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A dump copies eight bytes at a time, so no field needs one outside its own eight to be read. */
struct ct_totals_row {
  uint32_t calls;   /* while it is 0, the rest means nothing; after UINT32_MAX comes 1 */
  uint32_t longest; /* CT_LONGEST_... */
  uint64_t self;    /* a sum; the top byte is the runtime's own */
  uint64_t total;   /* a sum, and CT_TOTAL_... in the top byte */
}
#ifdef __GNUC__
__attribute__((__may_alias__))
#endif
;
#define CT_TOTALS_ROW_BYTES 24

/* A sum starts from CT_SUM_ZERO, since with a coarse clock a call may come to less than nothing. */
#define CT_SUM_BITS 56
#define CT_SUM_ZERO ((uint64_t)1 << 48)
#define CT_SUM_MASK (((uint64_t)1 << CT_SUM_BITS) - 1)

/* How often `calls` has gone round. From CT_MOST_ROUNDS on, calls are not counted. */
#define CT_TOTAL_ROUND ((uint64_t)1 << CT_SUM_BITS)
#define CT_MOST_ROUNDS 63
#define CT_TOTAL_ROUNDS(total) ((unsigned)((total) >> CT_SUM_BITS) & CT_MOST_ROUNDS)
#define CT_TOTAL_LACKS_TIME                                                                        \
  ((uint64_t)1 << 62)                         /* some call's time is missing, whole or in part     \
                                               */
#define CT_TOTAL_IN_DOUBT ((uint64_t)1 << 63) /* recursion could not be told from other tasks */

/* The low 31 bits are 0 until a call has returned. Above CT_LONGEST_EXACT they count in larger
   steps, up to CT_LONGEST_MOST. */
#define CT_LONGEST_EXACT 0x40000000UL
#define CT_LONGEST_STEP_BITS 16
#define CT_LONGEST_MOST 0x7fffffffUL
#define CT_LONGEST_IS_WATCHED 0x80000000UL /* the runtime's own */
#define CT_LONGEST_OF(ticks)                                                                       \
  ((ticks) < 1                           ? 1UL                                                     \
   : (ticks) < (int64_t)CT_LONGEST_EXACT ? (uint32_t)(ticks)                                       \
   : (ticks) >> CT_LONGEST_STEP_BITS >= (int64_t)CT_LONGEST_EXACT                                  \
       ? CT_LONGEST_MOST                                                                           \
       : CT_LONGEST_EXACT + (uint32_t)(((ticks) - CT_LONGEST_EXACT) >> CT_LONGEST_STEP_BITS))

/* A call keeps its state in its own frame: a pointer, and at most this many 32-bit words. */
#define CT_CALL_WORDS 4
#define CT_HOSTED_CALL_WORDS 8

void ct_totals_enter(void *call, volatile void *row);
void ct_totals_exit(void *call);

#ifdef __cplusplus
}
#endif

#endif
