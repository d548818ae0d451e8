/* Walks a chain of frame pointers. The program is built with -fno-omit-frame-pointer. */
#ifndef CT_BACKTRACE_FRAMES_H
#define CT_BACKTRACE_FRAMES_H

#include "../include/ct_backtrace.h"

/* Where a frame keeps its caller's frame pointer and its return address, in words from its own. */
#if defined(CT_APCS_FRAME) /* -mapcs-frame: pc at fp, and lr, sp and fp below it */
enum { CT_SAVED_FP = -3, CT_SAVED_RETURN = -1 };
#elif defined(__arm__) && !defined(__clang__)
enum { CT_SAVED_FP = -1, CT_SAVED_RETURN = 0 };
#elif defined(__riscv)
enum { CT_SAVED_FP = -2, CT_SAVED_RETURN = -1 };
#elif defined(__powerpc64__)
enum { CT_SAVED_FP = 0, CT_SAVED_RETURN = 2 };
#else /* x86, AArch64, 32-bit PowerPC, and Clang's ARM and Thumb code */
enum { CT_SAVED_FP = 0, CT_SAVED_RETURN = 1 };
#endif

/* Zero, which ends a walk, unless the word lies in the stack. */
static uintptr_t ct_frame_word(uintptr_t fp, int index, uintptr_t low, uintptr_t end) {
  uintptr_t address = fp + (uintptr_t)index * sizeof(uintptr_t);
  if (!fp || address % sizeof(uintptr_t) || address < low || address >= end)
    return 0;
  return *(const uintptr_t *)address;
}

static unsigned ct_walk(const struct ct_registers *at, uintptr_t *frames, unsigned limit) {
  uintptr_t end = ct_stack_end(at->sp), fp = at->fp;
  unsigned count = 0;
  while (count < limit) {
    uintptr_t caller = ct_frame_word(fp, CT_SAVED_FP, at->sp, end);
#ifdef __powerpc__ /* a function saves its return address in its caller's frame */
    uintptr_t back = ct_frame_word(caller, CT_SAVED_RETURN, fp, end);
#else
    uintptr_t back = ct_frame_word(fp, CT_SAVED_RETURN, at->sp, end);
#endif
    /* GCC's leaf functions save the frame pointer alone, in the return address's place. */
    if (count == 0 && back > fp && back <= end) {
      caller = back;
      back = at->lr;
    }
    if (!back)
      break;
#ifdef __thumb__ /* Cortex-M's exception returns, and its lr at reset */
    if (back >= 0xffffff00)
      break;
#endif
    frames[count++] = back;
    if (caller <= fp)
      break;
    fp = caller;
  }
  return count;
}

__attribute__((noinline)) unsigned ct_backtrace(uintptr_t *frames, unsigned limit) {
  struct ct_registers here;
  here.fp = (uintptr_t)__builtin_frame_address(0);
  here.sp = (uintptr_t)&here < here.fp ? (uintptr_t)&here : here.fp;
  here.pc = here.lr = 0;
  return ct_walk(&here, frames, limit);
}

#endif
