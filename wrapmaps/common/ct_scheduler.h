/* Turns what a kernel's hooks say into events that pair up. Kernels report a switch to the task
   that is already running, delete a task before they switch it out, and report an interrupt's exit
   without its entry. This holds the state for one core, so one file of a program includes it. */
#ifndef CT_SCHEDULER_H
#define CT_SCHEDULER_H

#include "ct_hooks.h"

/* Interrupts that nest deeper count as part of the one they interrupt. */
#ifndef CT_ISR_DEPTH
#define CT_ISR_DEPTH 8
#endif

/* The number of the interrupt that is being served, for hooks that are not told. */
#ifndef CT_ISR_NUMBER
#if defined(__GNUC__) && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
static inline unsigned ct_exception_number(void) {
  unsigned number;
  __asm__ volatile("mrs %0, ipsr" : "=r"(number));
  return number;
}
#define CT_ISR_NUMBER() ct_exception_number()
#else
#define CT_ISR_NUMBER() 0
#endif
#endif

static struct {
  _ct_tag_t running; /* 0 for no task */
  unsigned char running_is_deleted;
  unsigned char isr_depth;
  unsigned short isrs[CT_ISR_DEPTH];
} ct_scheduler;

/* `task` runs from now on, or no task if it is 0. A `name` that is not null renames it. Kernels
   never switch while they are switching, so this needs no lock of its own. */
static inline void ct_scheduler_run_named(_ct_tag_t task, const char *name) {
  _ct_tag_t before = ct_scheduler.running;
  if (task == before)
    return;
  ct_scheduler.running = task;
  if (before)
    ct_task_exit(before);
  if (ct_scheduler.running_is_deleted) {
    ct_scheduler.running_is_deleted = 0;
    ct_task_delete(before);
  }
  if (name)
    ct_task_event(CT_TAG_TASK_ENTER, task, name);
  else if (task)
    ct_task_enter(task);
}

static inline void ct_scheduler_run(_ct_tag_t task) { ct_scheduler_run_named(task, 0); }

/* A task that deletes itself goes on until the next switch, so its deletion is sent then. */
static inline void ct_scheduler_delete(_ct_tag_t task) {
  if (task == ct_scheduler.running)
    ct_scheduler.running_is_deleted = 1;
  else
    ct_task_delete(task);
}

static inline void ct_scheduler_isr_enter(unsigned number) {
  unsigned long state = ct_lock();
  if (ct_scheduler.isr_depth < CT_ISR_DEPTH) {
    ct_scheduler.isrs[ct_scheduler.isr_depth++] = (unsigned short)number;
    ct_isr_enter(number);
  }
  ct_unlock(state);
}

/* Does nothing unless this interrupt is the one that was entered last. */
static inline void ct_scheduler_isr_exit(unsigned number) {
  unsigned long state = ct_lock();
  if (ct_scheduler.isr_depth > 0 && ct_scheduler.isrs[ct_scheduler.isr_depth - 1] == number) {
    ct_scheduler.isr_depth--;
    ct_isr_exit(number);
  }
  ct_unlock(state);
}

#endif
