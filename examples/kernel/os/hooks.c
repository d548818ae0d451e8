/* The kernel's hooks. The address of a task or an object serves as its ID, and its name is sent
   once. */
#include "ct_hooks.h"
#include "internal.h"

#ifdef KERNEL_HOOKS

#if CT_WAITS
#define STACK_PAINT 0xa5a5a5a5UL

/* The idle task is running already. Its stack is what lies below the frame of kernel_run. */
static void describe_task(struct task *task, char *callers_stack_pointer) {
  int is_idle = task == current_task;
  uint32_t *lowest =
      is_idle ? (uint32_t *)(callers_stack_pointer - STACK_BYTES) : (uint32_t *)task->stack;
  const uint32_t *in_use = is_idle ? cpu_stack_pointer() : task->stack_pointer;
  for (volatile uint32_t *word = lowest; word != in_use; word++)
    *word = STACK_PAINT;
  ct_task_stack((_ct_tag_t)task, lowest, STACK_BYTES, STACK_PAINT);
  ct_task_priority((_ct_tag_t)task, task->priority);
  if (!is_idle)
    hook_task_ready(task);
}
#endif

void hook_task_create(struct task *task) {
  ct_task_create((_ct_tag_t)task, task->name);
#if CT_WAITS
  describe_task(task, __builtin_dwarf_cfa());
#endif
}

void hook_task_start(const struct task *first) { ct_task_enter((_ct_tag_t)first); }

void hook_task_switch(const struct task *from, const struct task *to) {
  ct_task_switch((_ct_tag_t)from, (_ct_tag_t)to);
}

void hook_task_delete(const struct task *task) {
#if CT_WAITS
  ct_task_stack_end((_ct_tag_t)task);
#endif
  ct_task_delete((_ct_tag_t)task);
}

void hook_isr_enter(unsigned number) { ct_isr_enter(number); }

void hook_isr_exit(unsigned number) { ct_isr_exit(number); }

#endif

#if defined(KERNEL_HOOKS) && CT_WAITS

void queue_name(const struct queue *queue, const char *name) {
  ct_object_create((_ct_tag_t)queue, CT_QUEUE, name);
  ct_object_level((_ct_tag_t)queue, queue->count, QUEUE_LENGTH);
}

void mutex_name(const struct mutex *mutex, const char *name) {
  ct_object_create((_ct_tag_t)mutex, CT_MUTEX, name);
}

void hook_object_take(const void *object) { ct_object_take((_ct_tag_t)object); }

void hook_object_give(const void *object) { ct_object_give((_ct_tag_t)object); }

void hook_object_miss(const void *object) { ct_object_miss((_ct_tag_t)object); }

void hook_object_hand_over(const void *object, const struct task *to) {
  ct_object_take_for((_ct_tag_t)object, (_ct_tag_t)to);
}

void hook_task_wait(const void *object) { ct_task_wait((_ct_tag_t)object); }

void hook_task_ready(const struct task *task) { ct_task_ready((_ct_tag_t)task); }

void hook_task_timeout(const struct task *task) {
  ct_task_timeout((_ct_tag_t)task);
  ct_task_ready((_ct_tag_t)task);
}

#endif
