/* Lends privilege to a thread while it holds the lock, so that it can mask interrupts, read the
   clock and write to the runtime's RAM. ct_svc_handler knows these calls by their address, and so
   takes no number from the kernel. All others go on to CT_SVC_HANDLER untouched. */
#include "../include/ct_hooks.h"
#include "ct_config.h"

#ifdef CT_SVC_HANDLER
#ifndef CT_LOCK_BORROWED
#error "CT_SVC_HANDLER needs the port cortex-m"
#endif

#define CT_CALL_BYTES "32"

/* For a link-time optimiser, which does not read assembly. */
void CT_SVC_HANDLER(void);
void (*const ct_next_svc_handler)(void) __attribute__((used)) = CT_SVC_HANDLER;

/* A thread cannot give up privilege and unmask interrupts in one step, and between two steps a
   kernel could switch to a task that inherits the privilege. So the call is made pending first, and
   comes before PendSV and SysTick. Armv6-M cannot do that, and takes the two steps. */
/* clang-format off */
__attribute__((naked, noinline, used, aligned(4)))
void ct_borrow_privilege(int wanted __attribute__((unused))) {
  __asm__(".syntax unified\n"
          "0:\tcmp r0, #0\n\t"
          "bne 1f\n\t"
#if __ARM_ARCH >= 7
          "ldr r1, 2f\n\t"
          "ldr r3, [r1]\n\t"
          "movs r2, #1\n\t"
          "lsls r2, r2, #15\n\t" /* SVCALLPENDED */
          "orrs r3, r2\n\t"
          "str r3, [r1]\n\t"
          "dsb\n\t"
          "cpsie i\n\t"
#else
          "mrs r0, control\n\t"
          "adds r0, #1\n\t"
          "cpsie i\n\t"
          "msr control, r0\n\t"
#endif
          "isb\n\t"
          "bx lr\n"
          "1:\tsvc 0\n\t"
          "bx lr\n\t"
          ".org 0b + " CT_CALL_BYTES "\n"
          "2:\t.word 0xe000ed24"); /* SHCSR */
}

__attribute__((naked)) void ct_svc_handler(void) {
  __asm__(".syntax unified\n\t"
          "push {r0-r2}\n\t"
          "mov r1, lr\n\t"
          "lsls r1, r1, #29\n\t" /* which stack holds the frame */
          "add r0, sp, #12\n\t"
          "bpl 1f\n\t"
          "mrs r0, psp\n"
          "1:\n\t"
#if __ARM_ARCH >= 8
          "mov r1, lr\n\t"
          "lsls r1, r1, #26\n\t" /* after a Non-secure interrupt, ten more words */
          "bmi 2f\n\t"
          "adds r0, #40\n"
          "2:\n\t"
#endif
          "ldr r2, [r0, #24]\n\t"
          "ldr r1, =ct_borrow_privilege\n\t"
          "subs r2, r2, r1\n\t"
          "cmp r2, #" CT_CALL_BYTES "\n\t"
          "blo 3f\n\t"
          "ldr r2, [sp, #8]\n\t"
          "ldr r0, =ct_next_svc_handler\n\t"
          "ldr r0, [r0]\n\t"
          "str r0, [sp, #8]\n\t"
          "pop {r0, r1, pc}\n"
          "3:\tldr r2, [r0]\n\t" /* `wanted` */
          "msr primask, r2\n\t"
          "mrs r0, control\n\t"
          "movs r1, #1\n\t" /* unprivileged */
          "orrs r0, r1\n\t"
          "bics r0, r2\n\t"
          "msr control, r0\n\t"
          "pop {r0-r2}\n\t"
          "bx lr\n\t"
          ".ltorg");
}
/* clang-format on */
#endif
