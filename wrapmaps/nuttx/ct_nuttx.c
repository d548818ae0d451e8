/* The NuttX port. The hooks take the place of the note driver. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"
#include <nuttx/sched.h>
#include <nuttx/sched_note.h>

#ifdef CONFIG_SMP
#define CT_NUTTX_CORES CONFIG_SMP_NCPUS
#else
#define CT_NUTTX_CORES 1
#endif

#if CT_NUTTX_CORES > CT_SCHEDULER_CORES
#pragma message("ct: tasks and interrupts are not recorded: set --cores to CONFIG_SMP_NCPUS")
#elif defined(CONFIG_DRIVERS_NOTE)
#pragma message("ct: tasks and interrupts are not recorded: turn CONFIG_DRIVERS_NOTE off")
#else

#ifndef CONFIG_SCHED_INSTRUMENTATION_SWITCH
#pragma message("ct: tasks are not recorded: set CONFIG_SCHED_INSTRUMENTATION_SWITCH")
#else

#ifdef CONFIG_SMP
/* The tasks that a core runs say all. */
void sched_note_cpu_start(struct tcb_s *task, int core) { (void)task, (void)core; }
void sched_note_cpu_started(struct tcb_s *task) { (void)task; }
#endif

#if CT_WAITS && (!defined(CONFIG_LTO_NONE) || !defined(NXSEM_IS_MUTEX))
#pragma message("ct: waits are not recorded: that needs CONFIG_LTO_NONE, and NuttX 12.10 or later")
#undef CT_WAITS
#endif

#if CT_WAITS
#include "ct_nuttx_waits.c"
#else
#define ct_waits_start(task)
#define ct_waits_stop(task)
#define ct_waits_switch()
#endif

/* No hook tells of a new name, so each task's is compared with a hash of the last that was sent.
   The kernel keeps the low bits of process IDs apart, so up to this many tasks share no hash. */
#ifndef CT_NUTTX_TASKS
#define CT_NUTTX_TASKS 32
#endif
static uint32_t ct_name_hashes[CT_NUTTX_TASKS];

#define ct_name_hash(task) (ct_name_hashes[(unsigned)(task)->pid % CT_NUTTX_TASKS])

/* Also true of a task that has not started, or has stopped. */
static bool ct_has_new_name(const struct tcb_s *task) {
  uint32_t *sent = &ct_name_hash(task);
  uint32_t before = *sent, hash = (uint32_t)(uintptr_t)task;
  const char *letter;
  for (letter = get_task_name(task); *letter; letter++)
    hash = hash * 131 + (unsigned char)*letter;
  *sent = hash;
  return hash != before;
}

static void ct_follow_name(const struct tcb_s *task) {
  if (ct_has_new_name(task))
    ct_task_rename((_ct_tag_t)task, get_task_name(task));
}

void sched_note_start(struct tcb_s *task) {
  /* An idle task is its core's start-up code itself, and a tick may have entered it by now. */
  if (task->pid < CT_NUTTX_CORES) {
    sched_note_resume(task);
  } else {
    /* task_restart starts a task again, and reports no stop. */
    if (!ct_has_new_name(task)) {
      sched_note_stop(task);
      ct_has_new_name(task);
    }
    ct_task_create((_ct_tag_t)task, get_task_name(task));
  }
  ct_waits_start(task);
}

void sched_note_stop(struct tcb_s *task) {
  ct_follow_name(task);
  ct_name_hash(task) = 0;
  ct_waits_stop(task);
  ct_scheduler_delete((_ct_tag_t)task);
}

/* The resume that follows says all, and this task may be gone by now. */
void sched_note_suspend(struct tcb_s *task) { (void)task; }

/* This comes after each interrupt, also when the task stays. */
void sched_note_resume(struct tcb_s *task) {
  const struct tcb_s *before = (const struct tcb_s *)ct_scheduler.running;
  if (before && before != task)
    ct_follow_name(before);
  ct_follow_name(task);
  ct_waits_switch();
  ct_scheduler_run((_ct_tag_t)task);
}
#endif

#ifndef CONFIG_SCHED_INSTRUMENTATION_IRQHANDLER
#pragma message("ct: interrupts are not recorded: set CONFIG_SCHED_INSTRUMENTATION_IRQHANDLER")
#else
void sched_note_irqhandler(int irq, void *handler, bool enter) {
  (void)handler;
  if (enter)
    ct_scheduler_isr_enter((unsigned)irq);
  else
    ct_scheduler_isr_exit((unsigned)irq);
}
#endif

#endif
