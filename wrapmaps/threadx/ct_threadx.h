/* ThreadX hooks: name this with -include, or include it from tx_user.h. The kernel's assembly files
   must see it too, tx_initialize_low_level.S among them. */
#ifndef CT_THREADX_H
#define CT_THREADX_H

#ifndef TX_ENABLE_EXECUTION_CHANGE_NOTIFY
#define TX_ENABLE_EXECUTION_CHANGE_NOTIFY
#endif

#if !defined(__ASSEMBLER__) && !defined(__IAR_SYSTEMS_ASM__)
#ifdef __cplusplus
extern "C" {
#endif
void ct_threadx_create(const void *thread, const char *name);
void ct_threadx_delete(const void *thread);
void ct_threadx_end_stack(const void *thread);
#ifdef __cplusplus
}
#endif
#endif

/* ct_threadx_trace.h empties this, unless the kernel's own tx_trace.h was found before ours. */
#if defined(CT_WAITS) && CT_WAITS
#define CT_THREADX_CHECK_TRACE                                                                     \
  _Pragma("message(\"ct: waits are not recorded: end tx_trace.h with ct_threadx_trace.h\")")
#else
#define CT_THREADX_CHECK_TRACE
#endif

/* The kernel writes no semicolon after these. */
#define TX_THREAD_CREATE_INTERNAL_EXTENSION(thread)                                                \
  CT_THREADX_CHECK_TRACE ct_threadx_create((thread), (thread)->tx_thread_name);
#define TX_THREAD_DELETE_PORT_COMPLETION(thread) ct_threadx_delete(thread);
#if defined(CT_WAITS) && CT_WAITS
/* The kernel is about to paint the stack again. */
#define TX_THREAD_RESET_PORT_COMPLETION(thread) ct_threadx_end_stack(thread);
#endif

#endif
