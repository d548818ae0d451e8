/* The kernel's hooks. A task's address serves as its ID, and its name is sent once. */
#include "ct_hooks.h"
#include "internal.h"

#ifdef KERNEL_HOOKS

void hook_task_create(const struct task *task) { ct_task_create((_ct_tag_t)task, task->name); }

void hook_task_start(const struct task *first) { ct_task_enter((_ct_tag_t)first); }

void hook_task_switch(const struct task *from, const struct task *to) {
  ct_task_switch((_ct_tag_t)from, (_ct_tag_t)to);
}

void hook_task_delete(const struct task *task) { ct_task_delete((_ct_tag_t)task); }

void hook_isr_enter(unsigned number) { ct_isr_enter(number); }

void hook_isr_exit(unsigned number) { ct_isr_exit(number); }

#endif
