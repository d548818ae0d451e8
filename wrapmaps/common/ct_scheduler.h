/* Turns what a kernel's hooks say into events that pair up. Kernels report a switch to the task
   that is already running, delete a task before they switch it out, and report an interrupt's exit
   without its entry. This holds the state of each core, so one file of a program includes it.
   Before start-up has cleared the state, any bytes in it lead to no access outside it. */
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
#define CT_ISRS_NEVER_REENTER
#else
#define CT_ISR_NUMBER() 0
#endif
#endif

/* At most one of the two tasks is not 0. */
struct ct_scheduler_state {
  _ct_tag_t running;
  _ct_tag_t ending; /* has deleted itself, and runs until the next switch */
  unsigned char isr_depth;
  unsigned short isrs[CT_ISR_DEPTH];
};

/* `ct_scheduler` is the state of the caller's core: use it only while the caller cannot move. */
#if defined(CT_CORES) && CT_CORES > 1
#define CT_SCHEDULER_CORES CT_CORES
/* The last is for cores that the runtime does not know. */
static struct ct_scheduler_state ct_schedulers[CT_CORES + 1];

static inline unsigned ct_scheduler_core(void) {
  unsigned core = ct_core_id();
  return core < CT_CORES ? core : CT_CORES;
}
#else
#define CT_SCHEDULER_CORES 1
static struct ct_scheduler_state ct_schedulers[1];
#define ct_scheduler_core() 0U
#endif
#define ct_scheduler (ct_schedulers[ct_scheduler_core()])

/* As ct_scheduler_run, and a `name` that is not null goes with the entry. It is kept out of line
   so that the usual switch saves no registers. */
#ifdef __GNUC__
__attribute__((noinline, unused))
#endif
static void
ct_scheduler_run_named(_ct_tag_t task, const char *name) {
  _ct_tag_t before = ct_scheduler.running | ct_scheduler.ending;
  if (task == before)
    return;
  if (before)
    ct_task_exit(before);
  if (ct_scheduler.ending)
    ct_task_delete(before);
  ct_scheduler.running = task;
  ct_scheduler.ending = 0;
  if (name)
    ct_task_event(CT_TAG_TASK_ENTER, task, name);
  else if (task)
    ct_task_enter(task);
}

/* `task` runs from now on, or no task if it is 0. Kernels never switch while they are switching,
   so this needs no lock of its own. */
static inline void ct_scheduler_run(_ct_tag_t task) {
  _ct_tag_t before = ct_scheduler.running;
  if (!before || !task) {
    ct_scheduler_run_named(task, 0);
  } else if (task != before) {
    ct_scheduler.running = task;
    ct_task_switch(before, task);
  }
}

/* The task may be running on another core. Call this under the lock that the kernel holds while it
   switches tasks. */
static inline void ct_scheduler_delete(_ct_tag_t task) {
  unsigned long state = ct_lock();
  struct ct_scheduler_state *core = ct_schedulers;
  while (core < ct_schedulers + CT_SCHEDULER_CORES - 1 && task != (core->running | core->ending))
    core++;
  if (task == core->running) {
    core->ending = task;
    core->running = 0;
  } else if (task != core->ending) {
    ct_task_delete(task);
  }
  ct_unlock(state);
}

static inline void ct_scheduler_isr_enter(unsigned number) {
  unsigned long state = ct_lock();
#ifdef CT_ISRS_NEVER_REENTER
  /* If this one is still open, its exit was never reported. Such entries must not fill the list,
     or the reports would see no more interrupts, and could not name the mistake. */
  unsigned char at;
  for (at = 0; at < ct_scheduler.isr_depth && at < CT_ISR_DEPTH; at++)
    if (ct_scheduler.isrs[at] == number)
      ct_scheduler.isr_depth = at;
#endif
  if (ct_scheduler.isr_depth < CT_ISR_DEPTH) {
    ct_scheduler.isrs[ct_scheduler.isr_depth++] = (unsigned short)number;
    ct_isr_enter(number);
  }
  ct_unlock(state);
}

/* The number of the interrupt that was entered last, or -1. */
static inline long ct_scheduler_isr(void) {
  unsigned top = ct_scheduler.isr_depth - 1U;
  return top < CT_ISR_DEPTH ? (long)ct_scheduler.isrs[top] : -1;
}

/* In a handler, for events that must not be put down to the task that it interrupted. Returns
   whether the handler had not reported itself, and so is now entered. */
static inline int ct_scheduler_enter_unreported_isr(void) {
  unsigned served = CT_ISR_NUMBER();
#ifdef CT_ISRS_NEVER_REENTER
  int is_unreported = served && ct_scheduler_isr() != (long)served;
#else
  int is_unreported = served ? ct_scheduler_isr() != (long)served : ct_scheduler_isr() < 0;
#endif
  if (is_unreported)
    ct_scheduler_isr_enter(served);
  return is_unreported;
}

/* The same for code that tasks run too. It knows a handler only by CT_ISR_NUMBER. */
static inline int ct_scheduler_enter_if_unreported_isr(void) {
  return CT_ISR_NUMBER() && ct_scheduler_enter_unreported_isr();
}

/* Does nothing unless this interrupt is the one that was entered last. */
static inline void ct_scheduler_isr_exit(unsigned number) {
  unsigned long state = ct_lock();
  if (ct_scheduler_isr() == (long)number) {
    ct_scheduler.isr_depth--;
    ct_isr_exit(number);
  }
  ct_unlock(state);
}

#endif
