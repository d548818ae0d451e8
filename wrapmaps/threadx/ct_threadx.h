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
#ifdef __cplusplus
}
#endif
#endif

/* The kernel writes no semicolon after these. */
#define TX_THREAD_CREATE_INTERNAL_EXTENSION(thread)                                                \
  ct_threadx_create((thread), (thread)->tx_thread_name);
#define TX_THREAD_DELETE_PORT_COMPLETION(thread) ct_threadx_delete(thread);

#endif
