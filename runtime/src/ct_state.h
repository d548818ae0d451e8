/* What a bare-metal target keeps in RAM. The host reads the same from a dump of memory, and finds
   it by the names given here. */
#ifndef CT_STATE_H
#define CT_STATE_H

#include <stdint.h>

/* ct_signature: zero until ct_start has run. */
struct ct_signature {
  uint32_t magic[2];
  uint32_t format;  /* as in a frame's header */
  uint32_t address; /* its own */
  uint32_t build;   /* the check of the units' descriptors, one after another */
  uint32_t flags;   /* CT_RUN_... */
  uint32_t hz;
};
#define CT_SIGNATURE_FIRST 0xc7d1a95eUL
#define CT_SIGNATURE_SECOND 0x7ac3e08bUL

/* ct_history: lives as long as the counters do. */
struct ct_history {
  uint32_t dumps, resets, boots;
  uint32_t seal; /* with no-init counters: says that they are this build's */
};

/* ct_buffer: a ring of blocks. Each holds records, and in its last byte their length. */
#define CT_BLOCK_BYTES 256
#define CT_BLOCK_ROOM (CT_BLOCK_BYTES - 1)

/* ct_event_counts, in a flight recorder: for each block of ct_buffer a uint32_t, as in
   struct ct_event_count_frame. */

/* ct_recorder starts with a pointer to the end of the newest block's records, and then this,
   and then a byte each for whether that block is open and whether blocks are being sent. It
   ends with a pointer to the end of that block's room. The two are equal once the block is closed.
   It holds no events unless both point into ct_buffer, and the last byte of that is not zero.

   A program without ct_clock_facts starts it with `opened`, `lost` and the two pointers. */
struct ct_ring {
  uint32_t opened; /* blocks so far */
  uint32_t lost;   /* events dropped since the newest record */
  uint32_t sent;   /* blocks that may be used again; a debugger adds to it in ct_buffer_full */
  uint32_t last;   /* the time of the newest record, or of the call of ct_buffer_full */
  uint32_t wraps;  /* of the clock */
};

/* With several cores, ct_recorder, ct_buffer and ct_event_counts are arrays with one for each, and
   so is ct_handovers. `sent` never passes the block that the newest records are in. */
struct ct_handover {
  uint32_t sent_bytes;  /* of the block `sent` */
  uint32_t is_held;     /* blocks are being sent, and must not be overwritten */
  uint32_t oldest;      /* a flight recorder has given up the blocks before this one */
  uint32_t lost_before; /* the block whose SYNC is to count `lost` */
};

/* ct_clock_facts is constant. It starts with this, and then has the text of CT_CLOCK_HZ. */
struct ct_clock_rate {
  uint32_t flags; /* CT_RUN_TIMED and CT_CLOCK_STOPS */
  uint32_t hz;    /* 0 unless it is a constant */
};
#define CT_CLOCK_STOPS 0x100 /* while a debugger has halted the core */

/* ct_cost: the words of a struct ct_cost_frame and then their seal, without which they mean
   nothing. That is their sum and this. */
#define CT_COST_SEAL 0x5ea1ed00UL

/* ct_doubts, on Cortex-M and several cores: a byte, as in the frame END. */

/* ct_stacks: an array of these. Each field is an unsigned long. */
struct ct_stack {
  unsigned long bytes; /* 0 in an entry that is free */
  unsigned long task, lowest, paint;
  unsigned long room; /* below the deepest call with function events */
};

/* ct_names: an array of these. */
struct ct_kept_name {
  uint32_t id_low, id_high, block; /* as in struct ct_task_name_frame */
  uint32_t use;
  char name[32];
};
#define CT_NAME_FREE 0
#define CT_NAME_DELETED 1
#define CT_NAME_ALIVE 2

/* ct_kept_priorities: an array of these. The fields are as in struct ct_kept_frame. */
struct ct_kept {
  uint32_t id_low, id_high, block, value;
  uint32_t use; /* as that of a name, or CT_KEPT_MUTEX; and the core above CT_KEPT_CORE_SHIFT */
};
#define CT_KEPT_MUTEX 3
#define CT_KEPT_CORE_SHIFT 8

/* ct_kept_objects: an array of these. */
struct ct_kept_object {
  struct ct_kept head;
  char name[32];
};

#endif
