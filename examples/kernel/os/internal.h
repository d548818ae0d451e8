/* What the parts of the kernel know of each other. */
#ifndef KERNEL_INTERNAL_H
#define KERNEL_INTERNAL_H

#include "kernel.h"
#include <stdint.h>

enum { STACK_BYTES = 960 };

enum task_state { TASK_READY, TASK_SLEEPING, TASK_WAITING, TASK_ENDED };

struct task {
  uint32_t *stack_pointer;
  struct task *next;
  const char *name;
  const void *waits_for;
  unsigned priority, ticks_left, entries;
  enum task_state state;
  uint64_t stack[];
};

/* scheduler.c */
extern struct task *current_task;
struct task *scheduler_choose(void);
void scheduler_tick(void);
void task_end(void);
/* Call these two with interrupts off; the switch comes when they are on again. */
void task_wait_for(const void *object);
void task_wake_all(const void *object);

/* cpu.c */
void cpu_prepare_stack(struct task *task, void (*entry)(void *), void *argument);
void cpu_start(void);
void cpu_stop(void);
void cpu_sleep(void);
void cpu_request_switch(void);
uint32_t *cpu_stack_pointer(void);
uint32_t cpu_lock(void);
void cpu_unlock(uint32_t state);

/* hooks.c. A task is deleted by the idle task, so never while it runs. */
#ifdef KERNEL_HOOKS
void hook_task_create(struct task *task);
void hook_task_start(const struct task *first);
void hook_task_switch(const struct task *from, const struct task *to);
void hook_task_delete(const struct task *task);
void hook_isr_enter(unsigned number);
void hook_isr_exit(unsigned number);
#else
#define hook_task_create(task) ((void)0)
#define hook_task_start(first) ((void)0)
#define hook_task_switch(from, to) ((void)0)
#define hook_task_delete(task) ((void)0)
#define hook_isr_enter(number) ((void)0)
#define hook_isr_exit(number) ((void)0)
#endif

/* Call these with interrupts off. A sleep is a wait for no object. */
#if defined(KERNEL_HOOKS) && CT_WAITS
void hook_object_take(const void *object);
void hook_object_give(const void *object);
void hook_object_miss(const void *object);
void hook_object_hand_over(const void *object, const struct task *to);
void hook_task_wait(const void *object);
void hook_task_ready(const struct task *task);
void hook_task_timeout(const struct task *task);
#else
#define hook_object_take(object) ((void)0)
#define hook_object_give(object) ((void)0)
#define hook_object_miss(object) ((void)0)
#define hook_object_hand_over(object, to) ((void)0)
#define hook_task_wait(object) ((void)0)
#define hook_task_ready(task) ((void)0)
#define hook_task_timeout(task) ((void)0)
#endif

#endif
