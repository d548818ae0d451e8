/* The ThreadX port: the wrappers, the hooks that ct_threadx.h sets, and those that the kernel's
   assembly calls, which take the place of the Execution Profile Kit. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"
#include "tx_thread.h"

#ifndef CT_THREADX_H
#pragma message("ct: tasks are not recorded: compile and assemble with -include ct_threadx.h")
#else

#include "ct_threadx_trace.h"
#ifdef CT_THREADX_WAITS
#include "ct_threadx_waits.c"
#elif CT_WAITS && defined(TX_ENABLE_EVENT_TRACE)
#pragma message("ct: waits are not recorded: turn TX_ENABLE_EVENT_TRACE off")
#elif CT_WAITS
#pragma message("ct: waits are not recorded: the hooks do not follow ThreadX SMP")
#endif

void _tx_execution_initialize(void);
void _tx_execution_thread_enter(void);
void _tx_execution_thread_exit(void);
void _tx_execution_isr_enter(void);
void _tx_execution_isr_exit(void);

void ct_threadx_create(const void *thread, const char *name) {
  ct_task_create((_ct_tag_t)thread, name);
}

void ct_threadx_end_stack(const void *thread) {
  (void)thread;
#ifdef CT_THREADX_WAITS
  ct_task_stack_end((_ct_tag_t)thread);
#endif
}

void ct_threadx_delete(const void *thread) {
  ct_threadx_end_stack(thread);
  ct_scheduler_delete((_ct_tag_t)thread);
}

void _tx_execution_initialize(void) {}

void _tx_execution_thread_enter(void) { ct_scheduler_run((_ct_tag_t)_tx_thread_current_ptr); }

/* ThreadX has no idle thread: until the next one enters, the time is no task's. */
void _tx_execution_thread_exit(void) { ct_scheduler_run(0); }

void _tx_execution_isr_enter(void) { ct_scheduler_isr_enter(CT_ISR_NUMBER()); }

void _tx_execution_isr_exit(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }
#endif
