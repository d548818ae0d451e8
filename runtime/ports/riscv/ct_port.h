/* RISC-V in machine mode, on one hart. -march must include Zicsr. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef unsigned long ct_lock_t;

#define CT_MSTATUS_MIE 8

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  __asm__ __volatile__("csrrci %0, mstatus, %1" : "=r"(state) : "i"(CT_MSTATUS_MIE) : "memory");
  return state & CT_MSTATUS_MIE;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  __asm__ __volatile__("csrs mstatus, %0" : : "r"(state) : "memory");
}

CT_INLINE uint32_t ct_port_cycles(void) {
  unsigned long cycles;
  __asm__ __volatile__("csrr %0, mcycle" : "=r"(cycles));
  return (uint32_t)cycles;
}
#define CT_PORT_CYCLES() ct_port_cycles()

#endif
