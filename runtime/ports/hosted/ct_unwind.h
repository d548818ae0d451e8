/* Walks the stack by the C library's unwinder, which needs no frame pointers. */
#ifndef CT_UNWIND_H
#define CT_UNWIND_H

#include "../../include/ct_backtrace.h"
#include "ct_process.h"

enum { CT_UNWOUND_MAX = 256 };

/* Stores the frames that are outside `inner`, which is an address on the way. */
static unsigned ct_unwind_past(uintptr_t inner, uintptr_t *frames, unsigned limit) {
  void *found[CT_UNWOUND_MAX];
  int first = 0, count, unused = 0, *error, cause;
  unsigned stored = 0;
  if (!ct_attach())
    return 0;
  /* The shared C library loads the unwinder when it is first needed, which may set errno. */
  error = ct_libc.errno_location ? ct_libc.errno_location() : &unused;
  cause = *error;
  /* The frames up to `inner` are ours, or those of a signal handler. */
  count = ct_libc.backtrace(found, limit < CT_UNWOUND_MAX - 16 ? (int)limit + 16 : CT_UNWOUND_MAX);
  while (first < count && ((uintptr_t)found[first] ^ inner) > 1)
    ++first;
  while (++first < count && stored != limit)
    frames[stored++] = (uintptr_t)found[first];
  *error = cause;
  return stored;
}

static unsigned ct_walk(const struct ct_registers *at, uintptr_t *frames, unsigned limit) {
  return ct_unwind_past(at->pc, frames, limit);
}

CT_NOINLINE unsigned ct_backtrace(uintptr_t *frames, unsigned limit) {
  if (!limit)
    return 0;
  frames[0] = (uintptr_t)__builtin_return_address(0);
  return 1 + ct_unwind_past(frames[0], frames + 1, limit - 1);
}

static volatile unsigned *ct_depth_setting(void) {
  static unsigned without_process;
  return ct_attach() ? &ct_process->backtrace_depth : &without_process;
}

#endif
