/* Keeps where each task's stack lies, and finds how much of the kernel's paint is gone. */
#include "ct_stacks.h"
#include "../include/ct_hooks.h"

CT_BULK volatile struct ct_stack ct_stacks[CT_STACKS] CT_USED;

#define FOR_EACH_STACK(stack) for ((stack) = ct_stacks; (stack) < ct_stacks + CT_STACKS; (stack)++)

/* Under the lock. The task's own entry, or else a free one, or else null. */
static volatile struct ct_stack *entry_for(_ct_tag_t task) {
  volatile struct ct_stack *stack, *spare = 0;
  FOR_EACH_STACK(stack) {
    if (stack->bytes && stack->task == task)
      return stack;
    if (!stack->bytes && !spare)
      spare = stack;
  }
  return spare;
}

void ct_task_stack(_ct_tag_t task, const volatile void *lowest, _ct_tag_t bytes,
                   unsigned long paint) {
  _ct_tag_t data[3];
  volatile struct ct_stack *stack;
  ct_lock_t lock = ct_lock_all();
  if (CT_LOCK_FAILED())
    return;
  if ((stack = entry_for(task)) != 0) {
    stack->bytes = 0;
    CT_FENCE();
    stack->task = task;
    stack->lowest = (uintptr_t)lowest;
    stack->paint = paint;
    stack->room = bytes;
    CT_FENCE();
    stack->bytes = bytes;
  }
  ct_unlock_all(lock);
  data[0] = task;
  data[1] = (uintptr_t)lowest;
  data[2] = bytes;
  ct_event(CT_TAG_TASK_STACK, data, 3);
}

static uint32_t bytes_used(uintptr_t lowest, uint32_t bytes, uint32_t paint) {
  uintptr_t at = (lowest + 3) & ~(uintptr_t)3;
  if (paint == CT_NOT_PAINTED)
    return CT_NO_MARK;
  while (at - lowest + 4 <= bytes &&
         *(const volatile uint32_t *)at ==
             (paint == CT_PAINTED_WITH_ADDRESSES ? (uint32_t)at : paint))
    at += 4;
  return at - lowest < bytes ? bytes - (uint32_t)(at - lowest) : 0;
}

/* Reads the stack without the lock, which would take too long. Returns false if the entry is free,
   or was given up meanwhile. */
static int measure(const volatile struct ct_stack *stack, struct ct_stack_frame *found,
                   _ct_tag_t *task) {
  ct_lock_t lock = ct_lock_all();
  _ct_tag_t lowest = stack->lowest, paint = stack->paint;
  *task = stack->task;
  found->size = (uint32_t)stack->bytes;
  ct_unlock_all(lock);
  if (!found->size)
    return 0;
  found->id_low = (uint32_t)*task;
  found->id_high = (uint32_t)(*task >> 16 >> 16);
  found->lowest_low = (uint32_t)lowest;
  found->lowest_high = (uint32_t)(lowest >> 16 >> 16);
  found->used = bytes_used((uintptr_t)lowest, found->size, (uint32_t)paint);
#if CT_CORES > 1
  CT_FENCE();
#endif
  return stack->bytes == found->size && stack->task == *task && stack->lowest == lowest;
}

static void send_mark(const volatile struct ct_stack *stack) {
  struct ct_stack_frame found;
  _ct_tag_t data[2];
  if (measure(stack, &found, &data[0]) && found.used != CT_NO_MARK) {
    data[1] = found.used;
    ct_event(CT_TAG_STACK_USED, data, 2);
  }
}

void ct_task_stack_end(_ct_tag_t task) {
  volatile struct ct_stack *stack;
  FOR_EACH_STACK(stack) {
    if (stack->bytes && stack->task == task) {
      send_mark(stack);
      stack->bytes = 0;
    }
  }
}

void ct_send_stack_marks(void) {
  const volatile struct ct_stack *stack;
  FOR_EACH_STACK(stack) { send_mark(stack); }
}

#if CT_WAITS
void ct_write_stacks(struct ct_writer *writer) {
  const volatile struct ct_stack *stack;
  struct ct_stack_frame found;
  _ct_tag_t task;
  FOR_EACH_STACK(stack) {
    if (measure(stack, &found, &task))
      ct_write_frame(writer, CT_FRAME_STACK, &found, sizeof found, 0, 0);
  }
}
#endif

#ifdef CT_CALLERS_STACK_POINTER
volatile unsigned ct_stack_in_use CT_EACH_CORE;

void ct_stack_reached(uintptr_t pointer) {
  volatile struct ct_stack *stack, *inner = 0;
  _ct_tag_t data = pointer;
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  /* One task's stack may be an array on another's. */
  FOR_EACH_STACK(stack) {
    if (data - stack->lowest < stack->bytes && (!inner || stack->bytes < inner->bytes))
      inner = stack;
  }
  if (inner) {
    CT_STACK_IN_USE = (unsigned)(inner - ct_stacks);
    if (data - inner->lowest < inner->room) {
      inner->room = data - inner->lowest;
      ct_event(CT_TAG_STACK_POINTER, &data, 1);
    }
  }
  ct_port_unlock(lock);
}
#endif
