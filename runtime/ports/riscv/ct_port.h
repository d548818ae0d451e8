/* RISC-V in machine mode. The instructions are given by number, since a
   program's -march may lack Zicsr. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef unsigned long ct_lock_t;

#define CT_MSTATUS_MIE 8

CT_INLINE ct_lock_t ct_port_lock(void) {
  ct_lock_t state;
  /* csrrci state, mstatus, MIE */
  __asm__ __volatile__(".insn i 0x73, 7, %0, x8, 0x300" : "=r"(state) : : "memory");
  return state & CT_MSTATUS_MIE;
}

CT_INLINE void ct_port_unlock(ct_lock_t state) {
  /* csrs mstatus, state */
  __asm__ __volatile__(".insn i 0x73, 2, x0, %0, 0x300" : : "r"(state) : "memory");
}

CT_INLINE uint32_t ct_port_cycles(void) {
  unsigned long cycles;
  /* csrr cycles, mcycle */
  __asm__ __volatile__(".insn i 0x73, 2, %0, x0, 0xb00 - 0x1000" : "=r"(cycles));
  return (uint32_t)cycles;
}
#define CT_PORT_CYCLES() ct_port_cycles()

CT_INLINE unsigned ct_port_hart(void) {
  unsigned long hart;
  /* csrr hart, mhartid */
  __asm__ __volatile__(".insn i 0x73, 2, %0, x0, 0xf14 - 0x1000" : "=r"(hart));
  return (unsigned)hart;
}
#define CT_PORT_CORE_ID() ct_port_hart()

#endif
