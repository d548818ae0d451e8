/* What dumps and function events need of the table of stacks. */
#ifndef CT_STACKS_H
#define CT_STACKS_H

#include "ct_config.h"
#include "ct_frame.h"
#include "ct_state.h"

extern CT_BULK volatile struct ct_stack ct_stacks[CT_STACKS];

void ct_write_stacks(struct ct_writer *writer);

#if CT_WAITS && CT_SOFTWARE_PROBE && defined(__GNUC__)

/* The entry on which a core last entered a function. It is only a hint, and may be any number. */
extern volatile unsigned ct_stack_in_use CT_EACH_CORE;
#if CT_CORES > 1
#define CT_STACK_IN_USE ct_stack_in_use[ct_this_core() % CT_CORES]
#else
#define CT_STACK_IN_USE ct_stack_in_use
#endif

/* Sends `pointer` if its stack has not been so deep before. */
void ct_stack_reached(uintptr_t pointer);

CT_INLINE int ct_may_be_deeper(uintptr_t pointer) {
  const volatile struct ct_stack *stack = &ct_stacks[CT_STACK_IN_USE % CT_STACKS];
  unsigned long room = pointer - stack->lowest;
  return room < stack->room || room >= stack->bytes;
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
