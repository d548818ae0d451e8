/* Takes over the kernel's trace macros. Each stands at the start of a service, with interrupts
   off, and before the object has changed. */
#if !defined(CT_THREADX_TRACE_H) && defined(CT_THREADX_H) && defined(CT_WAITS)
#define CT_THREADX_TRACE_H

#undef CT_THREADX_CHECK_TRACE
#define CT_THREADX_CHECK_TRACE

#if CT_WAITS && !defined(TX_ENABLE_EVENT_TRACE) && !defined(TX_THREAD_SMP_MAX_CORES)
#define CT_THREADX_WAITS

void ct_threadx_new_thread(const TX_THREAD *thread);
void ct_threadx_new_stack(const TX_THREAD *thread);
void ct_threadx_new_object(const void *object, unsigned kind, const char *name);
void ct_threadx_new_queue(const TX_QUEUE *queue);
void ct_threadx_new_semaphore(const TX_SEMAPHORE *semaphore);
void ct_threadx_delete_object(const void *object);
void ct_threadx_mutex_get(const TX_MUTEX *mutex, ULONG wait);
void ct_threadx_mutex_put(const TX_MUTEX *mutex);
void ct_threadx_semaphore_get(const TX_SEMAPHORE *semaphore, ULONG wait);
void ct_threadx_semaphore_put(const TX_SEMAPHORE *semaphore);
void ct_threadx_ceiling_put(const TX_SEMAPHORE *semaphore, ULONG ceiling);
void ct_threadx_queue_send(const TX_QUEUE *queue, ULONG wait);
void ct_threadx_queue_receive(const TX_QUEUE *queue, ULONG wait);
void ct_threadx_queue_flush(const TX_QUEUE *queue);
void ct_threadx_flags_get(const TX_EVENT_FLAGS_GROUP *group, ULONG flags, UINT option, ULONG wait);
void ct_threadx_flags_set(const TX_EVENT_FLAGS_GROUP *group, UINT option);
void ct_threadx_sleep(void);
void ct_threadx_suspend(const TX_THREAD *thread);
void ct_threadx_resume(const TX_THREAD *thread);
void ct_threadx_terminate(const TX_THREAD *thread);
void ct_threadx_priority(const TX_THREAD *thread, UINT priority);
int ct_threadx_enter_handler(void);
void ct_threadx_exit_handler(void);

#include "ct_tags.h"

/* A row is `, macro`. With its comma, that macro is the second argument; without a row, the one
   that does nothing is. */
#define CT_TX_SECOND(first, second, ...) second
#define CT_TX_CHOOSE(...) CT_TX_SECOND(__VA_ARGS__)
#define CT_TX_NOTHING(...)

#undef TX_TRACE_IN_LINE_INSERT
#define TX_TRACE_IN_LINE_INSERT(event, a, b, c, d, filter)                                         \
  CT_TX_CHOOSE(CT_ON_##event, CT_TX_NOTHING, 0)(a, b, c, d)

/* For the services that a handler may call. */
#define CT_TX_ANYWHERE(call)                                                                       \
  {                                                                                                \
    const int ct_has_entered = ct_threadx_enter_handler();                                         \
    call;                                                                                          \
    if (ct_has_entered)                                                                            \
      ct_threadx_exit_handler();                                                                   \
  }

#define CT_TX_CREATE(kind, object, name) ct_threadx_new_object(object, kind, (object)->name);
#define CT_TX_NEW_THREAD(a, b, c, d) ct_threadx_new_thread(a);
#define CT_TX_NEW_STACK(a, b, c, d) ct_threadx_new_stack(a);
#define CT_TX_NEW_QUEUE(a, b, c, d) ct_threadx_new_queue(a);
#define CT_TX_NEW_SEMAPHORE(a, b, c, d) ct_threadx_new_semaphore(a);
#define CT_TX_NEW_MUTEX(a, b, c, d) CT_TX_CREATE(CT_MUTEX, a, tx_mutex_name)
#define CT_TX_NEW_FLAGS(a, b, c, d) CT_TX_CREATE(CT_EVENT_FLAGS, a, tx_event_flags_group_name)
#define CT_TX_NEW_BLOCK_POOL(a, b, c, d) CT_TX_CREATE(CT_POOL, a, tx_block_pool_name)
#define CT_TX_NEW_BYTE_POOL(a, b, c, d) CT_TX_CREATE(CT_POOL, a, tx_byte_pool_name)
#define CT_TX_DELETE(a, b, c, d) ct_threadx_delete_object(a);
#define CT_TX_MUTEX_GET(a, b, c, d) ct_threadx_mutex_get(a, b);
#define CT_TX_MUTEX_PUT(a, b, c, d) ct_threadx_mutex_put(a);
#define CT_TX_SEMAPHORE_GET(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_semaphore_get(a, b))
#define CT_TX_SEMAPHORE_PUT(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_semaphore_put(a))
#define CT_TX_CEILING_PUT(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_ceiling_put(a, d))
#define CT_TX_QUEUE_SEND(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_queue_send(a, c))
#define CT_TX_QUEUE_RECEIVE(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_queue_receive(a, c))
#define CT_TX_QUEUE_FLUSH(a, b, c, d) ct_threadx_queue_flush(a);
/* The kernel's event leaves out this parameter of its service. */
#define CT_TX_FLAGS_GET(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_flags_get(a, b, d, wait_option))
#define CT_TX_FLAGS_SET(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_flags_set(a, c))
#define CT_TX_SLEEP(a, b, c, d) ct_threadx_sleep();
#define CT_TX_SUSPEND(a, b, c, d) ct_threadx_suspend(a);
#define CT_TX_RESUME(a, b, c, d) CT_TX_ANYWHERE(ct_threadx_resume(a))
#define CT_TX_TERMINATE(a, b, c, d) ct_threadx_terminate(a);
#define CT_TX_PRIORITY(a, b, c, d) ct_threadx_priority(a, b);

#define CT_ON_TX_TRACE_THREAD_CREATE , CT_TX_NEW_THREAD
#define CT_ON_TX_TRACE_THREAD_RESET , CT_TX_NEW_STACK
#define CT_ON_TX_TRACE_THREAD_SLEEP , CT_TX_SLEEP
#define CT_ON_TX_TRACE_THREAD_SUSPEND , CT_TX_SUSPEND
#define CT_ON_TX_TRACE_THREAD_RESUME , CT_TX_RESUME
#define CT_ON_TX_TRACE_THREAD_TERMINATE , CT_TX_TERMINATE
#define CT_ON_TX_TRACE_THREAD_PRIORITY_CHANGE , CT_TX_PRIORITY
#define CT_ON_TX_TRACE_MUTEX_CREATE , CT_TX_NEW_MUTEX
#define CT_ON_TX_TRACE_MUTEX_DELETE , CT_TX_DELETE
#define CT_ON_TX_TRACE_MUTEX_GET , CT_TX_MUTEX_GET
#define CT_ON_TX_TRACE_MUTEX_PUT , CT_TX_MUTEX_PUT
#define CT_ON_TX_TRACE_SEMAPHORE_CREATE , CT_TX_NEW_SEMAPHORE
#define CT_ON_TX_TRACE_SEMAPHORE_DELETE , CT_TX_DELETE
#define CT_ON_TX_TRACE_SEMAPHORE_GET , CT_TX_SEMAPHORE_GET
#define CT_ON_TX_TRACE_SEMAPHORE_PUT , CT_TX_SEMAPHORE_PUT
#define CT_ON_TX_TRACE_SEMAPHORE_CEILING_PUT , CT_TX_CEILING_PUT
#define CT_ON_TX_TRACE_QUEUE_CREATE , CT_TX_NEW_QUEUE
#define CT_ON_TX_TRACE_QUEUE_DELETE , CT_TX_DELETE
#define CT_ON_TX_TRACE_QUEUE_SEND , CT_TX_QUEUE_SEND
#define CT_ON_TX_TRACE_QUEUE_FRONT_SEND , CT_TX_QUEUE_SEND
#define CT_ON_TX_TRACE_QUEUE_RECEIVE , CT_TX_QUEUE_RECEIVE
#define CT_ON_TX_TRACE_QUEUE_FLUSH , CT_TX_QUEUE_FLUSH
#define CT_ON_TX_TRACE_EVENT_FLAGS_CREATE , CT_TX_NEW_FLAGS
#define CT_ON_TX_TRACE_EVENT_FLAGS_DELETE , CT_TX_DELETE
#define CT_ON_TX_TRACE_EVENT_FLAGS_GET , CT_TX_FLAGS_GET
#define CT_ON_TX_TRACE_EVENT_FLAGS_SET , CT_TX_FLAGS_SET
#define CT_ON_TX_TRACE_BLOCK_POOL_CREATE , CT_TX_NEW_BLOCK_POOL
#define CT_ON_TX_TRACE_BLOCK_POOL_DELETE , CT_TX_DELETE
#define CT_ON_TX_TRACE_BYTE_POOL_CREATE , CT_TX_NEW_BYTE_POOL
#define CT_ON_TX_TRACE_BYTE_POOL_DELETE , CT_TX_DELETE

#endif
#endif
