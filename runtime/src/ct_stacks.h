/* What dumps and function events need of the table of stacks. */
#ifndef CT_STACKS_H
#define CT_STACKS_H

#include "ct_config.h"
#include "ct_frame.h"
#include "ct_state.h"

extern CT_BULK volatile struct ct_stack ct_stacks[CT_STACKS];

void ct_write_stacks(struct ct_writer *writer);

#if CT_WAITS && CT_SOFTWARE_PROBE && defined(__GNUC__)

/* The addresses around a core's last function entry at which no stack would be deeper than before.
 */
extern volatile struct ct_stack_window {
  uintptr_t lowest, bytes;
} ct_stack_window CT_EACH_CORE;
#if CT_CORES > 1
#define CT_STACK_WINDOW ct_stack_window[ct_this_core() % CT_CORES]
#else
#define CT_STACK_WINDOW ct_stack_window
#endif

/* Sends `pointer` if its stack has not been so deep before. */
void ct_stack_reached(uintptr_t pointer);

CT_INLINE int ct_may_be_deeper(uintptr_t pointer) {
  const volatile struct ct_stack_window *window = &CT_STACK_WINDOW;
  return pointer - window->lowest >= window->bytes;
}

#define CT_CALLERS_STACK_POINTER() ((uintptr_t)__builtin_dwarf_cfa())
#define CT_IF_STACK_IS_DEEPER(action)                                                              \
  do {                                                                                             \
    if (CT_UNLIKELY(ct_may_be_deeper(CT_CALLERS_STACK_POINTER())))                                 \
      action;                                                                                      \
  } while (0)
#else
#define CT_IF_STACK_IS_DEEPER(action) ((void)0)
#endif

#endif
