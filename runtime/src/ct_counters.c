/* A bare-metal target's counters: updating, clearing, and vouching for them. */
#include "ct_target.h"

CT_BULK volatile struct ct_signature ct_signature CT_USED;

#if CT_CORES > 1 && defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4)
void ct_probe_count(volatile uint32_t *counter) {
  uint32_t count = *counter;
  while (count + 1 && !__atomic_compare_exchange_n(counter, &count, count + 1, 1, __ATOMIC_RELAXED,
                                                   __ATOMIC_RELAXED)) {
  }
}
#else
void ct_probe_count(volatile uint32_t *counter) {
  ct_lock_t lock = ct_lock_all();
  uint32_t next = *counter + 1;
  if (next)
    *counter = next;
  (void)CT_LOCK_FAILED();
  ct_unlock_all(lock);
}
#endif

void ct_probe_bit(volatile unsigned char *bits, unsigned index) {
  unsigned char bit = (unsigned char)(1u << index % 8);
  bits += index / 8;
  if (!(*bits & bit)) {
    ct_lock_t lock = ct_lock_all();
    *bits |= bit;
    (void)CT_LOCK_FAILED();
    ct_unlock_all(lock);
  }
}

void ct_reset(void) {
  ct_unit_place place;
  ct_history.resets++;
  CT_FOR_EACH_UNIT(place) {
    volatile uint8_t *counters = (volatile uint8_t *)CT_UNIT_AT(place)->counters;
    size_t left = (size_t)CT_BYTES_AT(place);
    /* Eight bytes at a time, so that no interrupt sees a counter half cleared. */
    while (left) {
      ct_lock_t lock = ct_lock_all();
#if CT_CORES > 1
      if (CT_STARTS_WORD(counters + left, left))
        *(volatile ct_counter_word *)(volatile void *)(counters +
                                                       (left -= sizeof(ct_counter_word))) = 0;
      else
        counters[--left] = 0;
#else
      do
        counters[--left] = 0;
      while (left % 8);
#endif
      ct_unlock_all(lock);
    }
  }
  ct_output.writer.was_reset = CT_RUN_WAS_RESET;
}

void ct_start(void) {
  uint32_t build = CT_CHECK_SEED;
#ifdef CT_UNIT_TABLE
  ct_unit_place place;
  CT_FOR_EACH_UNIT(place) { build = ct_check(build, CT_UNIT_AT(place), sizeof(struct ct_unit)); }
#else
  build = ct_check(build, __start_ct_units,
                   (size_t)((uintptr_t)__stop_ct_units - (uintptr_t)__start_ct_units));
#endif
#ifdef CT_NOINIT_SECTION
  if (ct_history.seal != (build ^ CT_SIGNATURE_FIRST)) {
    ct_reset();
    ct_history.dumps = ct_history.resets = ct_history.boots = 0;
    CT_BARRIER();
    ct_history.seal = build ^ CT_SIGNATURE_FIRST;
  }
  ct_history.boots++;
#endif
  ct_signature.format = ct_native_format();
  ct_signature.address = (uint32_t)(uintptr_t)&ct_signature;
  ct_signature.build = build;
  ct_signature.flags = CT_RUN_FLAGS;
  ct_signature.hz = (uint32_t)(CT_CLOCK_HZ);
  ct_signature.magic[1] = CT_SIGNATURE_SECOND;
  ct_signature.magic[0] = CT_SIGNATURE_FIRST;
}
