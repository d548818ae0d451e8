/* ct-cc puts this before Zephyr's tracing_user.h, to set trace points that have no hook there. */
#ifdef CT_ALONE_ON_QUOTE_PATH
#include <tracing_user.h>
#else
#include_next "tracing_user.h"
#endif

/* Zephyr's header includes kernel.h, which leads here again before it has set any. */
#ifdef sys_port_trace_k_thread_sched_abort

/* The kernel never passes the point that the abort hook is tied to. This one sees each end. */
#undef sys_port_trace_k_thread_sched_abort
#define sys_port_trace_k_thread_sched_abort(thread) sys_trace_thread_abort(thread)

#if defined(CONFIG_CT_INSTRUMENT_WAITS) && !defined(CONFIG_SMP)
#include "../ct_zephyr_waits.h"
#endif

#endif
