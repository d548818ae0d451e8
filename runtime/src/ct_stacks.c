/* Keeps where each task's stack lies, and finds how much of the kernel's paint is gone. */
#include "ct_stacks.h"
#include "../include/ct_hooks.h"

CT_BULK volatile struct ct_stack ct_stacks[CT_STACKS] CT_USED;

#ifdef CT_CALLERS_STACK_POINTER
volatile struct ct_stack_window ct_stack_window CT_EACH_CORE;

static void close_windows(void) {
  volatile struct ct_stack_window *windows = (volatile struct ct_stack_window *)&ct_stack_window;
  unsigned core;
  for (core = 0; core < CT_CORES; core++)
    windows[core].bytes = 0;
}
#else
#define close_windows() ((void)0)
#endif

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
    close_windows();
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
void ct_stack_reached(uintptr_t pointer) {
  volatile struct ct_stack *stack, *inner = 0;
  _ct_tag_t data = pointer;
  uintptr_t below = 0, above = UINTPTR_MAX; /* the nearest edges of any stack */
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  FOR_EACH_STACK(stack) {
    uintptr_t lowest, bytes = (uintptr_t)stack->bytes;
    if (!bytes)
      continue;
    lowest = (uintptr_t)stack->lowest;
    /* One task's stack may be an array on another's. */
    if (pointer - lowest < bytes && (!inner || bytes < inner->bytes))
      inner = stack;
    if (pointer < lowest)
      above = lowest < above ? lowest : above;
    else if (pointer - lowest >= bytes && lowest + bytes > below)
      below = lowest + bytes;
  }
  if (inner) {
    const uintptr_t lowest = (uintptr_t)inner->lowest, top = lowest + (uintptr_t)inner->bytes;
    if (pointer - lowest < inner->room) {
      inner->room = pointer - lowest;
      ct_event(CT_TAG_STACK_POINTER, &data, 1);
    }
    below = lowest + inner->room > below ? lowest + (uintptr_t)inner->room : below;
    above = top < above ? top : above;
  }
  CT_STACK_WINDOW.lowest = below;
  CT_STACK_WINDOW.bytes = above - below;
  ct_port_unlock(lock);
}
#endif
