/* The NuttX port. The hooks need CONFIG_SCHED_INSTRUMENTATION, with _SWITCH and _IRQHANDLER, and
   take the place of the note driver: leave CONFIG_DRIVERS_NOTE off. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"
#include <nuttx/sched.h>
#include <nuttx/sched_note.h>

#ifdef CONFIG_SMP
#error "The hooks follow one core; for memory events alone, build ct_wrappers.c instead"
#endif

#ifdef CONFIG_SCHED_INSTRUMENTATION_SWITCH
void sched_note_start(struct tcb_s *task) {
  ct_task_create((_ct_tag_t)task, get_task_name(task));
  /* The idle task is the start-up code itself, and is never switched to for the first time. */
  if (task->pid == 0)
    ct_scheduler_run((_ct_tag_t)task);
}

void sched_note_stop(struct tcb_s *task) { ct_scheduler_delete((_ct_tag_t)task); }

/* The resume that follows says all, and this task may be gone by now. */
void sched_note_suspend(struct tcb_s *task) { (void)task; }

void sched_note_resume(struct tcb_s *task) { ct_scheduler_run((_ct_tag_t)task); }
#endif

#ifdef CONFIG_SCHED_INSTRUMENTATION_IRQHANDLER
void sched_note_irqhandler(int irq, void *handler, bool enter) {
  (void)handler;
  if (enter)
    ct_scheduler_isr_enter((unsigned)irq);
  else
    ct_scheduler_isr_exit((unsigned)irq);
}
#endif
