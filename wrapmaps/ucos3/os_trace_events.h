/* uC/OS-III hooks: with OS_CFG_TRACE_EN set, the kernel includes this file by its name.
   Unlike OS_AppTaskSwHookPtr and its kin, these hooks
   see the tasks that OSInit makes, and interrupts, and leave those pointers to the application. */
#ifndef CT_OS_TRACE_EVENTS_H
#define CT_OS_TRACE_EVENTS_H

#ifdef __cplusplus
extern "C" {
#endif
struct os_tcb;
void ct_ucos3_create(const struct os_tcb *task);
void ct_ucos3_delete(const struct os_tcb *task);
/* If your port's OSTaskSwHook lacks OS_TRACE_TASK_SWITCHED_IN, set OS_AppTaskSwHookPtr to this. */
void ct_ucos3_switch(void);
void ct_ucos3_isr_enter(void);
void ct_ucos3_isr_exit(void);
#ifdef __cplusplus
}
#endif

#define OS_TRACE_TASK_CREATE(task) ct_ucos3_create(task)
#define OS_TRACE_TASK_DEL(task) ct_ucos3_delete(task)
#define OS_TRACE_TASK_SWITCHED_IN(task) ct_ucos3_switch()
#define OS_TRACE_ISR_ENTER() ct_ucos3_isr_enter()
#define OS_TRACE_ISR_EXIT() ct_ucos3_isr_exit()
#define OS_TRACE_ISR_EXIT_TO_SCHEDULER() ct_ucos3_isr_exit()

#if defined(CT_WAITS) && CT_WAITS
#include "ct_ucos3_waits.h"
#endif

#endif
