/* The 8051, with SDCC. */
#ifndef CT_PORT_H
#define CT_PORT_H

/* The linker gathers no sections. */
#ifndef CT_UNIT_TABLE
#define CT_UNIT_TABLE
#endif

typedef uint8_t ct_lock_t;

static __sbit __at(0xaf) ct_interrupts_on; /* EA */

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state = 0;
  /* One instruction, JBC, so that no interrupt can turn them off in between. */
  if (ct_interrupts_on) {
    ct_interrupts_on = 0;
    state = 1;
  }
  return state;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  if (state)
    ct_interrupts_on = 1;
}

#endif
