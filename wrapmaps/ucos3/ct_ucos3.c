/* The uC/OS-III port: the wrappers, and the hooks that os_trace_events.h sets. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#ifndef CT_OS_TRACE_EVENTS_H
#pragma message("ct: tasks are not recorded: set OS_CFG_TRACE_EN, with no other os_trace_events.h")
#else

#if CT_WAITS
#include "ct_ucos3_waits.c"
#else
#define ct_waits_create(task)
#define ct_waits_delete(task)
#define ct_waits_settle()
#endif

void ct_ucos3_create(const OS_TCB *task) {
  ct_task_create((_ct_tag_t)task, task->NamePtr);
  ct_waits_create(task);
}

void ct_ucos3_delete(const OS_TCB *task) {
  ct_waits_delete(task);
  ct_scheduler_delete((_ct_tag_t)task);
}

/* OSIntExit also comes here, with interrupts on, when the task stays. */
void ct_ucos3_switch(void) {
  unsigned long state = ct_lock();
  ct_waits_settle();
  ct_scheduler_run((_ct_tag_t)OSTCBHighRdyPtr);
  ct_unlock(state);
}

void ct_ucos3_isr_enter(void) {
  ct_waits_settle();
  ct_scheduler_isr_enter(CT_ISR_NUMBER());
}

void ct_ucos3_isr_exit(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }
#endif
