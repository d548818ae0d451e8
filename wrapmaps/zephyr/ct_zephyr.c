/* The Zephyr port. CMakeLists.txt makes a module of it. */

/* These hooks have had a parameter in some releases and none in others. None is needed here, so
   Zephyr's prototypes are put out of the way. */
#define sys_trace_thread_switched_in_user ct_zephyr_switched_in_prototype
#define sys_trace_isr_enter_user ct_zephyr_isr_enter_prototype
#define sys_trace_isr_exit_user ct_zephyr_isr_exit_prototype
#include "ct_wrappers.c"
#undef sys_trace_thread_switched_in_user
#undef sys_trace_isr_enter_user
#undef sys_trace_isr_exit_user

#include "../common/ct_scheduler.h"

#if CT_WAITS && !defined(CT_ZEPHYR_WAITS_H)
#pragma message("ct: waits are not recorded: set CONFIG_CT_INSTRUMENT_WAITS, which needs one core")
#endif

#ifdef CONFIG_CT_INSTRUMENT_CLOCK
uint32_t ct_clock(void);
uint32_t ct_clock(void) { return k_cycle_get_32(); }
#endif

#ifdef CONFIG_SMP
#pragma message("ct: threads and interrupts are not recorded: the hooks follow one core")
#elif !defined(CONFIG_TRACING_USER)
#pragma message("ct: threads and interrupts are not recorded: set CONFIG_TRACING_USER")
#else

#ifdef CT_ZEPHYR_WAITS_H
#include "ct_zephyr_waits.c"
#else
#define ct_waits_create(thread) ((void)0)
#define ct_waits_rename(thread) ((void)0)
#define ct_waits_delete(thread) ((void)0)
#define ct_waits_leave(thread) ((void)0)
#endif

void sys_trace_thread_switched_in_user(void);
void sys_trace_isr_enter_user(void);
void sys_trace_isr_exit_user(void);

void sys_trace_thread_create_user(struct k_thread *thread) {
  ct_task_create((_ct_tag_t)thread, k_thread_name_get(thread));
  ct_waits_create(thread);
}

void sys_trace_thread_abort_user(struct k_thread *thread) {
  ct_waits_delete(thread);
  ct_scheduler_delete((_ct_tag_t)thread);
}

void sys_trace_thread_name_set_user(struct k_thread *thread) {
  if (!thread)
    return;
  ct_task_rename((_ct_tag_t)thread, k_thread_name_get(thread));
  ct_waits_rename(thread);
}

void sys_trace_thread_switched_in_user(void) {
  unsigned long state = ct_lock();
  ct_waits_leave((struct k_thread *)ct_scheduler.running);
  /* k_current_get may read thread-local storage, which is still the last thread's here. */
  ct_scheduler_run((_ct_tag_t)_kernel.cpus[0].current);
  ct_unlock(state);
}

void sys_trace_isr_enter_user(void) { ct_scheduler_isr_enter(CT_ISR_NUMBER()); }

void sys_trace_isr_exit_user(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }
#endif
