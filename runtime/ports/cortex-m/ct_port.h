/* Arm Cortex-M, M0 and up. The lock does not hold off NMI or faults. Unprivileged code cannot take
   it, unless CT_SVC_HANDLER is set: then it is privileged for as long as it holds the lock. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef uint32_t ct_lock_t;

/* Unprivileged code reads zero. */
CT_INLINE ct_lock_t ct_port_mask(void) {
  ct_lock_t mask;
  __asm__ __volatile__("mrs %0, primask" : "=r"(mask));
  return mask;
}

#ifdef CT_SVC_HANDLER
#define CT_LOCK_BORROWED 2
/* With 1, makes the thread privileged with interrupts off. With 0, undoes that. */
void ct_borrow_privilege(int wanted);
#else
#define CT_PORT_LOCK_FAILED() (!ct_port_mask())
#endif

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  __asm__ __volatile__("mrs %0, primask\n\tcpsid i" : "=r"(state) : : "memory");
#ifdef CT_SVC_HANDLER
  if (__builtin_expect(!ct_port_mask(), 0)) {
    ct_borrow_privilege(1);
    state = CT_LOCK_BORROWED;
  }
#endif
  return state;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
#ifdef CT_SVC_HANDLER
  if (__builtin_expect(state == CT_LOCK_BORROWED, 0)) {
    ct_borrow_privilege(0);
    return;
  }
#endif
  __asm__ __volatile__("msr primask, %0" : : "r"(state) : "memory");
}

/* Armv6-M and Armv8-M Baseline have no cycle counter. Other parts may lack it, and read zero. */
#if __ARM_ARCH_ISA_THUMB >= 2
#ifndef CT_DWT
#define CT_DWT ((volatile uint32_t *)0xe0001000UL)
#endif
#define CT_DEMCR (*(volatile uint32_t *)0xe000edfcUL)
#define CT_DEMCR_TRACE (1UL << 24)
enum { CT_DWT_CONTROL, CT_DWT_CYCLES, CT_DWT_KEY = 0xfb0 / 4, CT_DWT_LOCK_STATUS };
enum { CT_DWT_COUNTS = 1, CT_DWT_HAS_LOCK_AND_IS_LOCKED = 3 };

/* A Cortex-M7 ignores its program's writes to the DWT until it has the key. The count goes on from
   what was read before, which need not be what the register holds once it has power. */
CT_INLINE void ct_port_start_cycles(void) {
  uint32_t before = CT_DWT[CT_DWT_CYCLES];
  if (CT_DEMCR & CT_DEMCR_TRACE && CT_DWT[CT_DWT_CONTROL] & CT_DWT_COUNTS)
    return;
  CT_DEMCR |= CT_DEMCR_TRACE;
  if (!(~CT_DWT[CT_DWT_LOCK_STATUS] & CT_DWT_HAS_LOCK_AND_IS_LOCKED))
    CT_DWT[CT_DWT_KEY] = 0xc5acce55UL;
  CT_DWT[CT_DWT_CYCLES] = before;
  CT_DWT[CT_DWT_CONTROL] |= CT_DWT_COUNTS;
}

#define CT_PORT_CYCLES() CT_DWT[CT_DWT_CYCLES]
#define CT_PORT_START_CYCLES() ct_port_start_cycles()
#endif

#endif
