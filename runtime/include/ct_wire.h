/* The capture format, for the target and the host tools alike.

   A capture is a row of frames: a header, `length` bytes of payload, and a 32-bit check of both.
   A payload is one of the structs below, and then any bytes. Fields are in the byte order that
   the header's `format` gives. A frame can be read without those around it. */
#ifndef CT_WIRE_H
#define CT_WIRE_H

#include <stdint.h>

#if defined(__GNUC__)
#define CT_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#define CT_IN_HEADER static __inline__ __attribute__((__unused__))
#else
#define CT_INLINE static
#define CT_IN_HEADER static
#endif

struct ct_frame_header {
  uint8_t sync;
  uint8_t format;
  uint8_t kind;
  uint8_t sequence; /* one more in each frame of a run */
  uint32_t length;
};

#define CT_FRAME_SYNC 0xc7
#define CT_MAX_PAYLOAD 0x1000000UL
#define CT_MAX_UNIT_BYTES 0x4000000UL

#define CT_FORMAT_VERSION 1 /* in the high four bits */
#define CT_FORMAT_VERSION_SHIFT 4
#define CT_FORMAT_WORD_MASK 0x03 /* log2 of the bytes in a pointer */
#define CT_FORMAT_BIG_ENDIAN 0x04
#define CT_FORMAT_UNNUMBERED 0x08 /* `sequence` holds only within a dump that is sent as text */

/* Jenkins's one-at-a-time step: no table or multiplier, and any one changed byte shows. */
#define CT_CHECK_SEED 0x63743031UL
CT_INLINE uint32_t ct_check_step(uint32_t check, uint8_t byte) {
  check += byte;
  check += check << 10;
  return check ^ (check >> 6);
}

/* The text form of a frame is CT_TEXT_OPEN, its bytes in base64, and CT_TEXT_CLOSE. */
#define CT_TEXT_OPEN "#ct:"
#define CT_TEXT_CLOSE ';'

/* Opens a dump, and every capture. Then the name of the test, if any. */
#define CT_FRAME_BEGIN 1
struct ct_begin_frame {
  uint32_t flags;
  uint32_t run;             /* another value is another run */
  uint32_t dump;            /* rises within a run, so one that does not rise is another run too */
  uint32_t hz_low, hz_high; /* the clock's rate, or 0 */
};
#define CT_RUN_TIMED 0x01
#define CT_RUN_WHOLE_HEAP 0x02     /* allocations by code that was not instrumented are sent too */
#define CT_RUN_KEEPS_COUNTERS 0x04 /* counters and `dump` go on from the run before */
#define CT_RUN_NO_STAMPS 0x08      /* made from a tag listing */
#define CT_RUN_LAST_DUMP 0x10      /* the program is ending */
#define CT_RUN_SENDS_TO_BUS 0x40   /* events are not recorded, and go where TAG_DEST says */
#define CT_RUN_INHERITS_HEAP 0x80  /* as WHOLE_HEAP, but from a fork on */
#define CT_RUN_WAS_RESET 0x20      /* the counters were cleared since the dump before this one */

/* Closes a dump. A capture that ends with any other frame was cut short. If the runtime has doubts
   about the run, one byte follows. */
#define CT_FRAME_END 2
#define CT_DOUBT_UNPRIVILEGED 0x01  /* it was called by code that could not take its lock */
#define CT_DOUBT_OVERRUN 0x02       /* at a fault, its RAM was overrun or not cleared */
#define CT_DOUBT_STRAY_CORE 0x04    /* it was called on a core beyond CT_CORES */
#define CT_DOUBT_CLOCKS_DIFFER 0x08 /* one core's was well ahead of another's */
#define CT_DOUBT_STUCK_CORE 0x10    /* it gave up waiting for another core or dump */

/* A unit. Then its counters from `offset` on, if any. No count straddles two frames. */
#define CT_FRAME_UNIT 3
struct ct_unit_frame {
  uint32_t stamp_low, stamp_high, first_tag, size;
  uint32_t instance; /* tells two copies of a unit apart */
  uint32_t dump;
  uint32_t resets; /* while this stays the same, the counters only grow */
  uint32_t offset;
};

/* Then records, of which the first is a SYNC. */
#define CT_FRAME_EVENTS 4
struct ct_events_frame {
  uint32_t stream; /* 0 on a target with one core; otherwise one for each core or thread */
  uint32_t block;  /* counts from 0 in each stream */
};

/* Then the name. */
#define CT_FRAME_TASK_NAME 5
struct ct_task_name_frame {
  uint32_t id_low, id_high;
  uint32_t block; /* the name holds in the blocks of stream 0 from this one on */
};

/* Whose events a stream holds. Then the thread's name; the last one given counts. */
#define CT_FRAME_THREAD 6
struct ct_thread_frame {
  uint32_t stream, id_low, id_high;
};

/* Then the path of a program or shared library. */
#define CT_FRAME_MODULE 7
struct ct_module_frame {
  uint32_t bias_low, bias_high;
};

/* `size` bytes that belong to no frame follow this one: room for a file mapping. */
#define CT_FRAME_GAP 8
struct ct_gap_frame {
  uint32_t size;
};

/* A unit whose counters are mapped into a gap, so that they outlive a killed process. They have no
   check, so they are read only if the run has no dump marked CT_RUN_LAST_DUMP, or that one has
   no END. A later frame for the same instance replaces this one: send one on reset. */
#define CT_FRAME_LIVE_UNIT 9
struct ct_live_unit_frame {
  struct ct_unit_frame unit;            /* `offset` is 0 */
  uint32_t distance_low, distance_high; /* from this frame's first byte to the counters; signed */
};

/* Text that the reader passes on as a warning. */
#define CT_FRAME_WARNING 10

/* A thread's current block of events, mapped into a gap. It is read under the same rule as a live
   unit, unless it is empty or an EVENTS frame holds the same block. */
#define CT_FRAME_LIVE_EVENTS 11
struct ct_live_events_frame {
  uint32_t distance_low, distance_high; /* from this frame's first byte to a ct_live_events */
};
struct ct_live_events {
  uint32_t length; /* of the records, which follow */
  struct ct_events_frame frame;
};

/* A stream holds a core's events, and not a thread's. */
#define CT_FRAME_CORE 12
struct ct_core_frame {
  uint32_t stream, core;
};

/* Which hosted process writes a file. It finds its own again by this after an exec. */
#define CT_FRAME_PROCESS 16
struct ct_process_frame {
  uint32_t id, started;
  uint32_t machine; /* a hash of the boot and of the space that `id` is from */
};

/* How many events were made before a block, for a reader that lacks the blocks before it. */
#define CT_FRAME_EVENT_COUNT 13
struct ct_event_count_frame {
  uint32_t stream, block;
  uint32_t events; /* modulo 2^32; without those that the block's own SYNC says were lost */
};

/* Text that the reader passes on as a warning which casts no doubt on the events. */
#define CT_FRAME_CAVEAT 14

/* A debugger halted the core, and the clock may have run on. The reader takes that time out. */
#define CT_FRAME_HALT 15
struct ct_halt_frame {
  uint32_t stream, block, offset; /* before the first record that starts here or later */
  uint32_t kind;
  uint32_t ticks_low, ticks_high;
};
#define CT_HALT_AT 0      /* from the time `ticks` up to that record */
#define CT_HALT_AT_MOST 1 /* since the record before, for at most `ticks` */

/* What function events cost: the ticks that the runtime took for runs of CT_COST_EVENTS, each
   right after the one before. The last such frame of a run counts. With it, the time from a SYNC to
   the next event is the runtime's own too. */
#define CT_FRAME_COST 18
#define CT_COST_NEAR 0  /* all of one site */
#define CT_COST_CALLS 1 /* the same, sent by calls of an empty function */
#define CT_COST_FAR 2   /* of site 0 and CT_COST_FAR_SITE in turn, which takes longer records */
#define CT_COST_KINDS 3
#define CT_COST_EVENTS 8
#define CT_COST_FAR_SITE 0xfffffUL
struct ct_cost_frame {
  uint32_t ticks[CT_COST_KINDS], runs[CT_COST_KINDS];
};

/* The run has rows of --calls=totals. This is what the probes of one call cost, in ticks. */
#define CT_FRAME_TOTALS 19
struct ct_totals_frame {
  uint32_t inside, outside; /* between the call's two readings of the clock, and around them */
  uint32_t flags;
};
#define CT_COST_FRACTION_BITS 12
#define CT_COST_CLOCK_MOVES 0x01 /* or else nothing was measured */
#define CT_COST_OF_THREADS 0x02  /* whose times include waiting */

/* A task's stack as a dump found it. Those of a run's last dump count. */
#define CT_FRAME_STACK 20
struct ct_stack_frame {
  uint32_t id_low, id_high, lowest_low, lowest_high, size;
  uint32_t used; /* or CT_NO_MARK, if it is not painted */
};
#define CT_NO_MARK 0xffffffffUL

/* From a runtime for several cores, in place of EVENTS. Then whole records of a block. Readers
   merge the cores by time, and where that is equal by each core's last ORDER. */
#define CT_FRAME_CORE_EVENTS 21
struct ct_core_events_frame {
  uint32_t core, block;
  uint32_t offset;  /* the bytes of this block that were sent before */
  uint32_t is_last; /* or else more of it may follow */
};

/* The frames before hold the events of all cores up to one instant. One of these for each core. */
#define CT_FRAME_CUT 22
struct ct_core_cut {
  uint32_t block, bytes; /* where its records end; 0 if it has none */
  uint32_t lost;         /* events dropped after those; its next block counts them again */
};
#define CT_MOST_CORES 32

/* Empty. Halts have been taken out of the run's times, and perhaps for more than they lasted. */
#define CT_FRAME_MAY_LACK_TIME 23

/* What an event said that a flight recorder may have overwritten. Then an object's name. */
#define CT_FRAME_KEPT 24
struct ct_kept_frame {
  uint32_t id_low, id_high;
  uint32_t stream, block; /* the event came before this block */
  uint32_t subject, value;
};
#define CT_KEPT_OBJECT 0   /* and its kind */
#define CT_KEPT_PRIORITY 1 /* of a task */

/* In a merged capture: the name of a test, a null, and the name of one that ran within it. */
#define CT_FRAME_TEST_WITHIN 25

/* In a merged capture: the name of a test whose run showed no reset, or nothing. Where a run has
   such a frame, its other tests had one. */
#define CT_FRAME_TEST_WITHOUT_RESET 26

/* The run ended before it was meant to, as at a fault. Any text is a caveat that says how. */
#define CT_FRAME_CUT_SHORT 27

/* A record is numbers of seven bits a byte, lowest first, the top bit set in all bytes but the
   last. The first is (ticks since the record before << CT_OP_BITS | op). "^" marks a number that
   is XORed with the last of its sort since the SYNC. */
#define CT_OP_BITS 3
#define CT_OP_FUNCTION_ENTER 0 /* ^site */
#define CT_OP_FUNCTION_EXIT 1  /* ^site */
#define CT_OP_PROBE 2          /* ^site */
#define CT_OP_TASK_ENTER 3     /* ^task */
#define CT_OP_TASK_EXIT 4      /* nothing: the task last entered */
#define CT_OP_MEMORY                                                                               \
  5                 /* one plain byte, bits 20 to 27 of the tag; site; ^heap; ^pointer; any size */
#define CT_OP_TAG 6 /* the control tag rotated left by CT_TAG_ROTATION */
#define CT_OP_OTHER 7    /* one of these, then its numbers: */
#define CT_OTHER_SYNC 0  /* the time's high and low 32 bits; events lost just before */
#define CT_OTHER_ORDER 1 /* ^n: what follows comes nth, from 0, among all streams' ORDERs */
#define CT_OTHER_EXTRA 2 /* kind << CT_EXTRA_COUNT_BITS | n; n numbers. For later kinds */
#define CT_OTHER_EVENT 2 /* plus the number of data tags, 1 or more: the rotated tag; the data */
#define CT_EXTRA_COUNT_BITS 3
#define CT_TAG_ROTATION 12

/* The first kinds of CT_OTHER_EXTRA are the events from CT_TAG_OBJECT_TAKE on: the ID and any site.
   A task's ID is XORed with that of the task last entered, and an object's with the last object's.
 */
#define CT_BRIEF_KINDS 6

#endif
