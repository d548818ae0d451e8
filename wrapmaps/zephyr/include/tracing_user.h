/* ct-cc puts this before Zephyr's tracing_user.h, which ties the abort hook to a trace point
   that the kernel never passes. This ties it to the scheduler's, which sees every thread end. */
#ifdef CT_ALONE_ON_QUOTE_PATH
#include <tracing_user.h>
#else
#include_next "tracing_user.h"
#endif

#undef sys_port_trace_k_thread_sched_abort
#define sys_port_trace_k_thread_sched_abort(thread) sys_trace_thread_abort(thread)
