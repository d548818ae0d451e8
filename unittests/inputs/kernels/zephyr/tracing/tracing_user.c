/* As in Zephyr, this meets the kernel's own header before any other. */
#include "tracing_user.h"

void sys_trace_thread_abort(struct k_thread *thread) { sys_trace_thread_abort_user(thread); }
