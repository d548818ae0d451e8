/* The part of os_trace_events.h that --waits turns on. */
#ifndef CT_UCOS3_WAITS_H
#define CT_UCOS3_WAITS_H

#include "ct_hooks.h"

#ifdef __cplusplus
extern "C" {
#endif
struct os_tcb;
struct os_mutex;
struct os_q;
void ct_ucos3_unlisted(const struct os_tcb *task);
void ct_ucos3_ready(const struct os_tcb *task);
void ct_ucos3_priority(const struct os_tcb *task);
void ct_ucos3_inherit(const struct os_tcb *task, unsigned priority);
void ct_ucos3_miss(const void *object);
void ct_ucos3_mutex_create(const struct os_mutex *mutex, const char *name);
void ct_ucos3_mutex_failed(const struct os_mutex *mutex);
void ct_ucos3_mutex_post(const struct os_mutex *mutex);
void ct_ucos3_queue_post(const struct os_q *queue, unsigned options);
#ifdef __cplusplus
}
#endif

#define OS_TRACE_TASK_SUSPENDED(task) ct_ucos3_unlisted(task)
#define OS_TRACE_TASK_READY(task) ct_ucos3_ready(task)
#define OS_TRACE_TASK_PRIO_CHANGE(task, priority) ct_ucos3_priority(task)
#define OS_TRACE_MUTEX_TASK_PRIO_INHERIT(task, priority) ct_ucos3_inherit(task, priority)
#define OS_TRACE_MUTEX_TASK_PRIO_DISINHERIT(task, priority) ct_ucos3_inherit(task, priority)

#define OS_TRACE_MUTEX_CREATE(mutex, name) ct_ucos3_mutex_create(mutex, name)
#define OS_TRACE_MUTEX_DEL(mutex) ct_object_delete((_ct_tag_t)(mutex))
#define OS_TRACE_MUTEX_PEND(mutex) ct_object_take((_ct_tag_t)(mutex))
#define OS_TRACE_MUTEX_PEND_FAILED(mutex) ct_ucos3_mutex_failed(mutex)
#define OS_TRACE_MUTEX_POST(mutex) ct_ucos3_mutex_post(mutex)

#define OS_TRACE_SEM_CREATE(sem, name)                                                             \
  (ct_object_create((_ct_tag_t)(sem), CT_SEMAPHORE, name),                                         \
   ct_object_level((_ct_tag_t)(sem), (sem)->Ctr, 0))
#define OS_TRACE_SEM_DEL(sem) ct_object_delete((_ct_tag_t)(sem))
#define OS_TRACE_SEM_PEND(sem) ct_object_take((_ct_tag_t)(sem))
#define OS_TRACE_SEM_PEND_FAILED(sem) ct_ucos3_miss(sem)
#define OS_TRACE_SEM_POST(sem) ct_object_give((_ct_tag_t)(sem))

/* `p_err` and `opt` are parameters of the service. After a wait, the first still says that the
   queue was empty; that take was sent with the post. */
#define OS_TRACE_Q_CREATE(queue, name) ct_object_create((_ct_tag_t)(queue), CT_QUEUE, name)
#define OS_TRACE_Q_DEL(queue) ct_object_delete((_ct_tag_t)(queue))
#define OS_TRACE_Q_PEND(queue)                                                                     \
  (*p_err == OS_ERR_NONE ? ct_object_take((_ct_tag_t)(queue)) : (void)0)
#define OS_TRACE_Q_PEND_FAILED(queue) ct_ucos3_miss(queue)
#define OS_TRACE_Q_POST(queue) ct_ucos3_queue_post(queue, opt)

#define OS_TRACE_FLAG_CREATE(group, name) ct_object_create((_ct_tag_t)(group), CT_EVENT_FLAGS, name)
#define OS_TRACE_FLAG_DEL(group) ct_object_delete((_ct_tag_t)(group))
#define OS_TRACE_FLAG_PEND(group) ct_object_take((_ct_tag_t)(group))
#define OS_TRACE_FLAG_PEND_FAILED(group) ct_ucos3_miss(group)
#define OS_TRACE_FLAG_POST(group) ct_object_give((_ct_tag_t)(group))

#define OS_TRACE_TASK_SEM_PEND_FAILED(task) ct_ucos3_miss(task)
#define OS_TRACE_TASK_MSG_Q_PEND_FAILED(queue) ct_ucos3_miss(OSTCBCurPtr)

#endif
