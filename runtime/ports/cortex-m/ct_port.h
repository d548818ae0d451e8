/* Arm Cortex-M, M0 and up. The lock needs privileged mode, and does not hold off NMI or faults. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef uint32_t ct_lock_t;

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  __asm__ __volatile__("mrs %0, primask\n\tcpsid i" : "=r"(state) : : "memory");
  return state;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  __asm__ __volatile__("msr primask, %0" : : "r"(state) : "memory");
}

#if __ARM_ARCH_ISA_THUMB >= 2
#define CT_DEMCR (*(volatile uint32_t *)0xe000edfcUL)
#define CT_DWT_CONTROL (*(volatile uint32_t *)0xe0001000UL)
#define CT_PORT_CYCLES() (*(volatile uint32_t *)0xe0001004UL)
#define CT_PORT_START_CYCLES() (CT_DEMCR |= 1UL << 24, CT_DWT_CONTROL |= 1)
#endif

#endif
