/* The fault handler for Cortex-M, from Armv6-M on. A second fault within it would lock the core up,
   so it trusts neither stack pointer: it has a stack of its own, and checks before it reads. */
#include "../include/ct_backtrace.h"
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if defined(CT_BACKTRACES) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'

#ifndef CT_FAULT_STACK_BYTES
#define CT_FAULT_STACK_BYTES 1024
#endif
#if CT_FAULT_STACK_BYTES < 768 || CT_FAULT_STACK_BYTES % 8
#error "CT_FAULT_STACK_BYTES must be a multiple of 8, and 768 or more"
#endif

/* What the core pushes on an exception, in words. */
enum { CT_STACKED_LR = 5, CT_STACKED_PC, CT_STACKED_PSR, CT_BASIC_FRAME };
enum { CT_FLOAT_WORDS = 18, CT_SECURE_FLOAT_WORDS = 16 };

#define CT_VTOR (*(const volatile uintptr_t *)0xe000ed08)
#define CT_CFSR (*(const volatile uint32_t *)0xe000ed28)
#define CT_FPCCR (*(volatile uint32_t *)0xe000ef34)
#define CT_CFSR_STACKING_FAILED 0x00101818UL /* in either direction, or at a stack limit */
#define CT_FPCCR_SAVE_IS_DUE 1UL
#define CT_FPCCR_SAVES_ALL 0x04000000UL
#define CT_RETURN_WITHOUT_FLOAT 0x10
#define CT_RETURN_USUAL_FRAME 0x20
#define CT_PSR_STACK_PADDED 0x200

/* Separate RAMs are taken to lie in different 16 MiB of the address space. */
#define CT_BANK_BITS 24

#define CT_STACK_WORDS (CT_FAULT_STACK_BYTES / sizeof(uint32_t))
#if CT_CORES == 1
uint32_t ct_fault_stack[CT_STACK_WORDS] __attribute__((used, aligned(8)));
#endif

__attribute__((weak)) uintptr_t ct_stack_end(uintptr_t sp) {
  ct_lock_t lock = ct_port_lock(); /* for its privilege */
  uintptr_t end = CT_LOCK_FAILED() ? 0 : *(const volatile uintptr_t *)CT_VTOR;
  ct_port_unlock(lock);
  return (end - sp) >> CT_BANK_BITS ? 0 : end;
}

__attribute__((weak)) void ct_after_fault(void) {
  for (;;) {
  }
}

#if CT_CORES > 1
CT_WARN_OF(ct_fault_handler, "it has one stack, for one core; call ct_fault from your own handler")
#else

static int holds_frame(uintptr_t sp) {
  uintptr_t own = (uintptr_t)ct_fault_stack, frame_end = sp + CT_BASIC_FRAME * sizeof sp;
  if (frame_end > own && sp < own + sizeof ct_fault_stack)
    return 0;
#if __ARM_ARCH_ISA_THUMB >= 2
  /* A device may take the writes without complaint. */
  return !(CT_CFSR & CT_CFSR_STACKING_FAILED) && sp >> 29 != 2 && sp < 0xa0000000;
#else
  { /* These cores do not say whether the frame was written. */
    uintptr_t end = ct_stack_end(sp);
    return sp < frame_end && frame_end <= end && (sp > own || !((sp ^ (end - 1)) >> CT_BANK_BITS));
  }
#endif
}

/* Nothing has used the far end of our stack yet, unless another stack has run through .bss. */
static int was_overrun(void) {
  unsigned word;
  for (word = 0; word != CT_STACK_WORDS / 4; ++word)
    if (((const volatile uint32_t *)ct_fault_stack)[word])
      return 1;
  return 0;
}

static CT_NOINLINE void send_fault(uintptr_t sp, uintptr_t exception_return, uintptr_t r7) {
  const uintptr_t *stacked = (const uintptr_t *)sp;
  unsigned words = CT_BASIC_FRAME;
  struct ct_registers at;
  _ct_tag_t where = sp;
  /* Bit 6 is the security state of the stack, and bit 0 that of this handler. */
  if ((exception_return >> 6 ^ exception_return) & 1 ||
      !(exception_return & CT_RETURN_USUAL_FRAME)) {
    ct_event(CT_TAG_FAULT | CT_FAULT_OTHER_STATE | 1, &where, 1);
    return;
  }
  if (!holds_frame(sp)) {
    ct_event(CT_TAG_FAULT | CT_FAULT_NO_REGISTERS | 1, &where, 1);
    return;
  }
  if (!(exception_return & CT_RETURN_WITHOUT_FLOAT))
    words += CT_FLOAT_WORDS + (CT_FPCCR & CT_FPCCR_SAVES_ALL ? CT_SECURE_FLOAT_WORDS : 0);
  at.pc = stacked[CT_STACKED_PC];
  at.lr = stacked[CT_STACKED_LR];
  at.fp = r7;
  at.sp = (uintptr_t)(stacked + words + !!(stacked[CT_STACKED_PSR] & CT_PSR_STACK_PADDED));
  ct_fault(&at);
}

void ct_fault_from_frame(uintptr_t sp, uintptr_t exception_return, uintptr_t r7);

__attribute__((used)) void ct_fault_from_frame(uintptr_t sp, uintptr_t exception_return,
                                               uintptr_t r7) {
  /* Or the next floating-point instruction would write to the frame, which may not be there. */
  if (!(exception_return & CT_RETURN_WITHOUT_FLOAT))
    CT_FPCCR &= ~CT_FPCCR_SAVE_IS_DUE;
  if (was_overrun()) {
    ct_doubts = CT_DOUBT_OVERRUN;
    ct_output.send_events = 0;
#if CT_MEASURES_COST
    ct_output.send_cost_and_events = 0;
#endif
    ct_output.writer.unnumbered = ct_output.writer.was_reset = 0;
  } else {
    send_fault(sp, exception_return, r7);
  }
  ct_after_fault();
}

#if __ARM_ARCH >= 8
#define CT_LIMIT_STACK "msr msplim, r2\n\t"
#else
#define CT_LIMIT_STACK
#endif

/* Bit 2 of the exception return says which stack holds the frame. */
/* clang-format off */
__attribute__((naked)) void ct_fault_handler(void) {
  __asm__(".syntax unified\n\t"
          "mov r1, lr\n\t"
          "mrs r0, msp\n\t"
          "lsls r2, r1, #29\n\t"
          "bpl 1f\n\t"
          "mrs r0, psp\n"
          "1:\tldr r2, =ct_fault_stack\n\t"
          CT_LIMIT_STACK
          "ldr r3, =" CT_STRING_OF(CT_FAULT_STACK_BYTES) "\n\t"
          "adds r2, r2, r3\n\t"
          "msr msp, r2\n\t"
          "mov r2, r7\n\t"
          "bl ct_fault_from_frame\n"
          "2:\tb 2b\n\t"
          ".ltorg");
}
/* clang-format on */
#endif
#endif
