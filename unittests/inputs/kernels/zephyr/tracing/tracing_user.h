#ifndef TRACING_USER_H
#define TRACING_USER_H

#include <zephyr/kernel.h>

/* ISR_PARAMETER is `int` or `void`, as releases differ. */
void sys_trace_isr_enter_user(ISR_PARAMETER);
void sys_trace_isr_exit_user(ISR_PARAMETER);
void sys_trace_thread_switched_in_user(void);
void sys_trace_thread_create_user(struct k_thread *thread);
void sys_trace_thread_name_set_user(struct k_thread *thread);
void sys_trace_thread_abort_user(struct k_thread *thread);
void sys_trace_thread_abort(struct k_thread *thread);

#define sys_port_trace_k_thread_sched_abort(thread) (void)(thread)

#endif
