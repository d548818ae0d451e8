/* The Zephyr port. The hooks need CONFIG_TRACING and CONFIG_TRACING_USER, and names need
   CONFIG_THREAD_NAME. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#ifdef CONFIG_SMP
#error "The hooks follow one core; for memory events alone, build ct_wrappers.c instead"
#endif

void sys_trace_thread_create_user(struct k_thread *thread) {
  ct_task_create((_ct_tag_t)thread, k_thread_name_get(thread));
}

void sys_trace_thread_abort_user(struct k_thread *thread) {
  ct_scheduler_delete((_ct_tag_t)thread);
}

/* A thread is named after it is created, perhaps once it has run, and a second create would be a
   hook mistake. So the name goes with its next entry; CT_LATE_NAMES threads can wait for that. */
#ifndef CT_LATE_NAMES
#define CT_LATE_NAMES 16
#endif
static struct k_thread *ct_renamed[CT_LATE_NAMES];
static unsigned ct_renamed_count;

void sys_trace_thread_name_set_user(struct k_thread *thread) {
  unsigned key = irq_lock();
  if (ct_renamed_count < CT_LATE_NAMES)
    ct_renamed[ct_renamed_count++] = thread;
  irq_unlock(key);
}

static int ct_take_renamed(const struct k_thread *thread) {
  for (unsigned i = 0; i < ct_renamed_count; i++)
    if (ct_renamed[i] == thread) {
      ct_renamed[i] = ct_renamed[--ct_renamed_count];
      return 1;
    }
  return 0;
}

void sys_trace_thread_switched_in_user(void) {
  /* k_current_get may read thread-local storage, which is still the last thread's here. */
  struct k_thread *thread = _kernel.cpus[0].current;
  unsigned key = irq_lock();
  if ((_ct_tag_t)thread != ct_scheduler.running && ct_take_renamed(thread))
    ct_scheduler_run_named((_ct_tag_t)thread, k_thread_name_get(thread));
  else
    ct_scheduler_run((_ct_tag_t)thread);
  irq_unlock(key);
}

void sys_trace_isr_enter_user(void) { ct_scheduler_isr_enter(CT_ISR_NUMBER()); }

void sys_trace_isr_exit_user(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }
