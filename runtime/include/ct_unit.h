/* What instrumented code and the runtime agree on. Instrumented text is already preprocessed, so
   it declares the same things for itself; application code needs nothing from here. */
#ifndef CT_UNIT_H
#define CT_UNIT_H

#include "ct_reentrant.h"
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One for each instrumented unit: in the section "ct_units", or with its pieces in this one. */
#define CT_DESCRIPTOR_SECTION ".ct_descriptors"
struct ct_unit {
  volatile void *counters; /* zero at start; null if size is 0, or if they are in pieces */
  uint32_t size;           /* of the counters, in bytes */
  uint32_t first_tag;
  uint32_t stamp_low;
  uint32_t stamp_high;
};

/* Those of a unit's counters that lie together. What no piece holds was dropped by the linker with
   its code. Units and pieces stand in one row, in any order, and CT_PIECE tells them apart. */
struct ct_piece {
  volatile void *counters;
  uint32_t where;
  const struct ct_unit *unit;
};
#define CT_PIECE 0x80000000UL
#define CT_PIECE_HOLDS_FLAGS 0x40000000UL /* each byte is zero or odd */
#define CT_PIECE_SIZE_SHIFT 20
#define CT_PIECE_OFFSET_MASK 0xfffffUL
#define CT_PIECE_MAX_BYTES 1016
#define CT_PIECE_WHERE(offset, size) (CT_PIECE | (uint32_t)(size) << CT_PIECE_SIZE_SHIFT | (offset))
#define CT_PIECE_SIZE(where) ((where) >> CT_PIECE_SIZE_SHIFT & 0x3ff)

/* Nothing writes to the variables whose names start so. One comes before all pieces of a section,
   and one after those of each unit. Unless all are zero, start-up has not cleared the counters. */
#define CT_GUARD_PREFIX "ct_guard_"
#define CT_GUARD_BYTES 2

/* --calls and --probe=tag: each sends the control tag of its class for this site. */
void ct_function_enter(unsigned long site) CT_REENTRANT;
void ct_function_exit(unsigned long site) CT_REENTRANT;
void ct_function_resume(unsigned long site) CT_REENTRANT;
void ct_probe_hit(unsigned long site) CT_REENTRANT;

/* --calls, around setjmp and its kin: sends `tag`, such as CT_TAG_CALL_SAVED | site. */
void ct_call_event(unsigned long tag, const volatile void *call) CT_REENTRANT;

/* --probe=atomic where pointers are narrower than 64 bits: adds one, exactly, and saturates. */
void ct_probe_count(volatile uint32_t *counter) CT_REENTRANT;

/* --probe=atomic on a 64-bit host, for a compiler that has no atomic builtins. */
void ct_probe_count64(volatile unsigned long *counter) CT_REENTRANT;

/* --probe=bit: sets bit index % 8 of bits[index / 8] without losing a neighbour's update. */
void ct_probe_bit(volatile unsigned char *bits, unsigned index) CT_REENTRANT;

#ifdef __cplusplus
}
#endif

#endif
