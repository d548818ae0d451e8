/* The fault handler for Cortex-M, from Armv6-M on. */
#include "../include/ct_backtrace.h"
#include "ct_config.h"

#if defined(CT_BACKTRACES) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
/* What the core pushes on an exception, in words. */
enum { CT_STACKED_LR = 5, CT_STACKED_PC, CT_STACKED_PSR, CT_BASIC_FRAME, CT_FLOAT_FRAME = 26 };

#define CT_VTOR (*(const volatile uintptr_t *)0xe000ed08)
#define CT_RETURN_WITHOUT_FLOAT 0x10
#define CT_PSR_STACK_PADDED 0x200

__attribute__((weak)) uintptr_t ct_stack_end(uintptr_t sp) {
  (void)sp;
  return *(const volatile uintptr_t *)CT_VTOR;
}

__attribute__((weak)) void ct_after_fault(void) {
  for (;;) {
  }
}

void ct_fault_from_frame(const uintptr_t *stacked, uintptr_t exception_return, uintptr_t r7);

__attribute__((used)) void ct_fault_from_frame(const uintptr_t *stacked, uintptr_t exception_return,
                                               uintptr_t r7) {
  struct ct_registers at;
  at.pc = stacked[CT_STACKED_PC];
  at.lr = stacked[CT_STACKED_LR];
  at.fp = r7;
  at.sp =
      (uintptr_t)(stacked +
                  (exception_return & CT_RETURN_WITHOUT_FLOAT ? CT_BASIC_FRAME : CT_FLOAT_FRAME) +
                  !!(stacked[CT_STACKED_PSR] & CT_PSR_STACK_PADDED));
  ct_fault(&at);
  ct_after_fault();
}

/* Bit 2 of the exception return says which stack holds the frame. */
__attribute__((naked)) void ct_fault_handler(void) {
  __asm__(".syntax unified\n\t"
          "mov r1, lr\n\t"
          "mrs r0, msp\n\t"
          "lsls r2, r1, #29\n\t"
          "bpl 1f\n\t"
          "mrs r0, psp\n"
          "1:\tmov r2, r7\n\t"
          "bl ct_fault_from_frame\n"
          "2:\tb 2b");
}
#endif
