/* What the files of the bare-metal runtime share. */
#ifndef CT_TARGET_H
#define CT_TARGET_H

#include "ct_config.h"
#include "ct_frame.h"
#include "ct_state.h"

#ifdef CT_NOINIT_SECTION
#define CT_RUN_COUNTER_FLAGS CT_RUN_KEEPS_COUNTERS
#else
#define CT_RUN_COUNTER_FLAGS 0
#endif
#define CT_RUN_FLAGS                                                                               \
  (CT_RUN_COUNTER_FLAGS | (CT_CLOCK == CT_CLOCK_NONE ? 0 : CT_RUN_TIMED) |                         \
   (CT_SOFTWARE_PROBE ? 0 : CT_RUN_SENDS_TO_BUS))

#ifdef CT_UNIT_TABLE
extern const struct ct_unit *const ct_unit_table[];
typedef const struct ct_unit *const *ct_unit_place;
#define CT_FOR_EACH_UNIT(place) for ((place) = ct_unit_table; *(place); (place)++)
#define CT_UNIT_AT(place) (*(place))
#define CT_IS_PIECE(place) 0
#else
/* Weak, so that a program with hooks alone links; the host says when a capture holds no unit.
   For TinyCC, glibc's headers define the longer spelling of the keyword away. */
extern const struct ct_unit __start_ct_units[] __attribute((__weak__));
extern const struct ct_unit __stop_ct_units[] __attribute((__weak__));
typedef const struct ct_unit *ct_unit_place;
#define CT_UNIT_AT(place) (place)
#define CT_IS_PIECE(place) ((place)->size & CT_PIECE)
#define CT_HAS_UNIT(place) ((uintptr_t)(place) < (uintptr_t)__stop_ct_units)
#define CT_AFTER(place)                                                                            \
  ((ct_unit_place)((uintptr_t)(place) +                                                            \
                   (CT_IS_PIECE(place) ? sizeof(struct ct_piece) : sizeof(struct ct_unit))))
/* It stops at pieces too. Their first two fields are where a unit's are. */
#define CT_FOR_EACH_UNIT(place)                                                                    \
  for ((place) = __start_ct_units; CT_HAS_UNIT(place); (place) = CT_AFTER(place))
#endif

/* How many bytes there are at CT_UNIT_AT(place)->counters. */
#define CT_BYTES_AT(place)                                                                         \
  (CT_IS_PIECE(place)            ? CT_PIECE_SIZE(CT_UNIT_AT(place)->size)                          \
   : CT_UNIT_AT(place)->counters ? CT_UNIT_AT(place)->size                                         \
                                 : 0)

#ifdef CT_BACKTRACES
#include "../include/ct_backtrace.h"
#define CT_SEND_ALLOCATION_BACKTRACE(tag)                                                          \
  ((tag) < CT_TAG_FREE ? ct_send_backtrace(__builtin_return_address(0), 1) : (void)0)
#else
#define CT_SEND_ALLOCATION_BACKTRACE(tag) ((void)0)
#endif

extern CT_STATE struct ct_history ct_history;

extern CT_STATE struct ct_output {
  struct ct_writer writer;
  /* Set by the first event, so that a program without events links none of their code. */
  void (*send_events)(struct ct_writer *writer, int in_dump);
#if CT_MEASURES_COST
  /* Set by function events instead, for the same reason. */
  void (*send_cost_and_events)(struct ct_writer *writer, int in_dump);
#endif
} ct_output;

#if CT_TOTALS
extern struct ct_totals_frame ct_totals_cost;
#endif

/* The task last entered on this core. Under the lock. */
_ct_tag_t ct_running_task(void);

/* Notes what a task event says of names; `block` is the next that core 0 opens. Under the lock. */
void ct_keep_name(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block);
/* The same for objects and priorities; `block` is the next that this core opens. */
void ct_keep_for_waits(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block);
/* Sends all that is kept. */
void ct_send_names(struct ct_writer *writer);

#endif
