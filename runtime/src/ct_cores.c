/* Lets cores take turns at what they share. It needs no atomic instruction, as an RP2040 has none.

   No wait is for ever: the other core may have crashed, and the dump after that is the one that
   matters most. */
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_CORES == 1

CT_WARN_OF(ct_core_id, "this is for several cores; give the runtime CT_CORES (cores in ct.yaml)")

#else

unsigned ct_core_id(void) { return ct_this_core(); }

/* Not just any number but zero, which is what RAM holds before start-up clears it. */
#define WANTS 0x5ca1ab1eUL

/* The last is for a core whose number is too high. */
static volatile struct claim {
  uint32_t wants, depth;
} claims[CT_CORES + 1];

static volatile struct claim *own_claim(void) {
  CT_THIS_CORE;
  if (core < CT_CORES)
    return &claims[core];
  ct_doubts |= CT_DOUBT_STRAY_CORE;
  return &claims[CT_CORES];
}

static void wait_for(volatile struct claim *other) {
  unsigned long patience = CT_CORE_PATIENCE;
  while (other->wants == WANTS)
    if (!patience--) {
      ct_doubts |= CT_DOUBT_STUCK_CORE;
      other->wants = 0;
    }
}

/* Burns's algorithm: give way to the cores before this one, and then outwait those after it. */
ct_lock_t ct_lock_all(void) {
  ct_lock_t lock = ct_port_lock();
  volatile struct claim *own, *other;
  if (CT_LOCK_FAILED())
    return lock;
  own = own_claim();
  if (own->wants == WANTS) {
    own->depth++;
    return lock;
  }
  own->depth = 0;
  for (;;) {
    own->wants = WANTS;
    CT_FENCE();
    for (other = claims; other != own && other->wants != WANTS;)
      other++;
    if (other == own)
      break;
    own->wants = 0;
    wait_for(other);
  }
  while (other != &claims[CT_CORES])
    wait_for(++other);
  CT_FENCE();
  return lock;
}

void ct_unlock_all(ct_lock_t lock) {
  volatile struct claim *own;
  if (CT_LOCK_FAILED())
    return;
  own = own_claim();
  CT_FENCE();
  if (own->depth)
    own->depth--;
  else
    own->wants = 0;
  ct_port_unlock(lock);
}

volatile uint32_t ct_turn;

/* Or an idle loop that drains would never let it in. */
static volatile uint8_t dump_waits;

/* Changes with every frame that is sent. */
static uint32_t progress(void) {
  return ct_turn << 8 | *(const volatile uint8_t *)&ct_output.writer.sequence;
}

uint32_t ct_take_turn(int waits) {
  for (;;) {
    unsigned long patience = CT_CORE_PATIENCE;
    const uint32_t seen = progress();
    uint32_t turn = 0;
    ct_lock_t lock;
    if (!waits && (ct_turn % 2 || dump_waits))
      return 0;
    while (waits && ct_turn % 2 && progress() == seen && --patience)
      dump_waits = 1;
    lock = ct_lock_all();
    if (ct_turn % 2 == 0 || (!patience && progress() == seen)) {
      if (ct_turn % 2)
        ct_doubts |= CT_DOUBT_STUCK_CORE;
      ct_turn = turn = (ct_turn + 1) | 1;
      if (waits)
        dump_waits = 0;
    }
    ct_unlock_all(lock);
    if (turn || !waits)
      return turn;
  }
}

void ct_end_turn(uint32_t turn) {
  ct_lock_t lock = ct_lock_all();
  if (ct_turn == turn)
    ct_turn = turn + 1;
  ct_unlock_all(lock);
}

#endif
