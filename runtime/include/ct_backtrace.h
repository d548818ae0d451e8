/* Backtraces on allocations, marks and faults. The host gives the addresses their names.
   On bare metal, compile the runtime with -DCT_BACKTRACES. */
#ifndef CT_BACKTRACE_H
#define CT_BACKTRACE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most frames that one event carries. */
#ifndef CT_BACKTRACE_MAX
#define CT_BACKTRACE_MAX 32
#endif

/* Stores up to `limit` return addresses, innermost first, and returns their number. The first is
   that of this call. */
unsigned ct_backtrace(uintptr_t *frames, unsigned limit);

/* From now on each allocation and mark carries this many frames; 0 turns that off. */
void ct_backtrace_depth(unsigned depth);

/* For the runtime: sends the frames from the return address `from` outwards, if a depth is set.
   `wrappers` more are sent, since the report leaves a wrapper's frame out. */
void ct_send_backtrace(const void *from, unsigned wrappers);

/* As they were when the fault struck. `lr` is 0 where there is no link register. */
struct ct_registers {
  uintptr_t pc, lr, sp, fp;
};

/* Sends the backtrace of a fault. For a fault handler, or a signal handler on Linux. */
void ct_fault(const struct ct_registers *at);

/* Bare metal: the end of the stack that `sp` points into. Nothing from there on is read.
   Return 0 if `sp` is in no stack. You define it, except on Cortex-M, where it defaults to the
   initial stack pointer. */
uintptr_t ct_stack_end(uintptr_t sp);

/* Cortex-M: for the fault vectors. It calls ct_fault and then ct_after_fault, which you may define
   to dump the capture or to reset; by default it spins, for a debugger to take a RAM dump.
   Both run on a stack of their own, of CT_FAULT_STACK_BYTES. */
void ct_fault_handler(void);
void ct_after_fault(void);

#ifdef __cplusplus
}
#endif

#endif
