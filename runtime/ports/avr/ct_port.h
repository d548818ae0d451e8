/* 8-bit AVR. */
#ifndef CT_PORT_H
#define CT_PORT_H

/* A section would lie in flash, where data pointers do not reach. */
#ifndef CT_UNIT_TABLE
#define CT_UNIT_TABLE
#endif

typedef uint8_t ct_lock_t;

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  __asm__ __volatile__("in %0, __SREG__\n\tcli" : "=r"(state) : : "memory");
  return state;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  __asm__ __volatile__("out __SREG__, %0" : : "r"(state) : "memory");
}

#endif
