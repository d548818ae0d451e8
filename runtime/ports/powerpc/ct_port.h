/* 32-bit PowerPC in supervisor mode. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef uint32_t ct_lock_t;

#define CT_MSR_EE 0x8000UL

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  __asm__ __volatile__("mtmsr %0" : : "r"(state) : "memory");
}

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  __asm__ __volatile__("mfmsr %0" : "=r"(state));
  ct_port_unlock(state & ~CT_MSR_EE);
  return state;
}

CT_INLINE uint32_t ct_port_time_base(void) {
  uint32_t ticks;
  __asm__ __volatile__("mfspr %0, 268" : "=r"(ticks));
  return ticks;
}
#define CT_PORT_CYCLES() ct_port_time_base()

#endif
