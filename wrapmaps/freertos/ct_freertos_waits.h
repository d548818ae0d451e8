/* Sets the trace macros of objects, waits and stacks. They use the kernel's fields and locals where
   a macro's arguments say too little. Here the kernel's types are not yet declared. */
#ifndef CT_FREERTOS_WAITS_H
#define CT_FREERTOS_WAITS_H

#if defined(ESP_PLATFORM) || !defined(CT_FREERTOS_TASK_HOOKS) ||                                   \
    defined(traceMOVED_TASK_TO_READY_STATE) || defined(traceTASK_DELAY) ||                         \
    defined(traceTASK_DELAY_UNTIL) || defined(traceTASK_SUSPEND) ||                                \
    defined(traceTASK_RESUME_FROM_ISR) || defined(traceTASK_PRIORITY_SET) ||                       \
    defined(traceTASK_PRIORITY_INHERIT) || defined(traceTASK_PRIORITY_DISINHERIT) ||               \
    defined(traceQUEUE_CREATE) || defined(traceCREATE_COUNTING_SEMAPHORE) ||                       \
    defined(traceQUEUE_REGISTRY_ADD) || defined(traceQUEUE_DELETE) ||                              \
    defined(traceENTER_xQueueGenericReset) || defined(traceQUEUE_SEND) ||                          \
    defined(traceQUEUE_SET_SEND) || defined(traceQUEUE_RECEIVE) ||                                 \
    defined(traceQUEUE_SEND_FAILED) || defined(traceQUEUE_RECEIVE_FAILED) ||                       \
    defined(traceQUEUE_PEEK_FAILED) || defined(traceBLOCKING_ON_QUEUE_SEND) ||                     \
    defined(traceBLOCKING_ON_QUEUE_RECEIVE) || defined(traceBLOCKING_ON_QUEUE_PEEK) ||             \
    defined(traceQUEUE_SEND_FROM_ISR) || defined(traceQUEUE_RECEIVE_FROM_ISR) ||                   \
    defined(traceQUEUE_SEND_FROM_ISR_FAILED) || defined(traceQUEUE_RECEIVE_FROM_ISR_FAILED) ||     \
    defined(traceEVENT_GROUP_CREATE) || defined(traceEVENT_GROUP_DELETE) ||                        \
    defined(traceEVENT_GROUP_SET_BITS) || defined(traceEVENT_GROUP_WAIT_BITS_BLOCK) ||             \
    defined(traceEVENT_GROUP_WAIT_BITS_END) || defined(traceEVENT_GROUP_SYNC_BLOCK) ||             \
    defined(traceEVENT_GROUP_SYNC_END) || defined(traceTASK_NOTIFY_TAKE_BLOCK) ||                  \
    defined(traceTASK_NOTIFY_WAIT_BLOCK) || defined(traceTASK_NOTIFY_TAKE) ||                      \
    defined(traceTASK_NOTIFY_WAIT) || defined(traceTASK_NOTIFY) ||                                 \
    defined(traceTASK_NOTIFY_FROM_ISR) || defined(traceTASK_NOTIFY_GIVE_FROM_ISR) ||               \
    defined(traceSTREAM_BUFFER_CREATE) || defined(traceSTREAM_BUFFER_DELETE) ||                    \
    defined(traceSTREAM_BUFFER_SEND) || defined(traceSTREAM_BUFFER_RECEIVE) ||                     \
    defined(traceSTREAM_BUFFER_SEND_FAILED) || defined(traceSTREAM_BUFFER_RECEIVE_FAILED) ||       \
    defined(traceBLOCKING_ON_STREAM_BUFFER_SEND) ||                                                \
    defined(traceBLOCKING_ON_STREAM_BUFFER_RECEIVE) ||                                             \
    defined(traceSTREAM_BUFFER_SEND_FROM_ISR) || defined(traceSTREAM_BUFFER_RECEIVE_FROM_ISR)
/* None is set, and ct_freertos.c says why. */

#elif defined(__STRICT_ANSI__) && !defined(__STDC_VERSION__) &&                                    \
    !(defined(__cplusplus) && __cplusplus >= 201103L)
/* Only the kernel's own files define this, and only they need the macros. */
#ifdef MPU_WRAPPERS_INCLUDED_FROM_API_FILE
#error "To record waits, compile the kernel as C99 or later"
#endif
#define CT_FREERTOS_WAIT_HOOKS

#else
#define CT_FREERTOS_WAIT_HOOKS
#include "../../runtime/include/ct_hooks.h"

#ifdef __cplusplus
extern "C" {
#endif

void ct_freertos_prepare_stack(void *note, void *lowest, void *end, int is_painted);
void ct_freertos_add_task(_ct_tag_t task, unsigned priority, const void *lowest, const void *note);
void ct_freertos_add_notifications(const volatile void *first, unsigned count, const char *name);
void ct_freertos_end_task(_ct_tag_t task, const volatile void *notifications, unsigned count);
void ct_freertos_ready(_ct_tag_t task);
void ct_freertos_time_out(_ct_tag_t task);
void ct_freertos_suspend(_ct_tag_t task);
void ct_freertos_delay_until(const void *event_list);
void ct_freertos_add_queue(const void *queue, int is_mutex);
void ct_freertos_reset_queue(const void *queue, int is_new);
void ct_freertos_give_one_slot(void *queue, void *write_to);
void ct_freertos_give_set(const void *set);
void ct_freertos_give_from_isr(const void *queue);
void ct_freertos_take_from_isr(const void *queue);
void ct_freertos_from_isr(void (*send)(_ct_tag_t), _ct_tag_t object, _ct_tag_t woken);
void ct_freertos_await_notification(_ct_tag_t task, const volatile void *state);
void ct_freertos_take_notification(_ct_tag_t task, const volatile void *state, int got);
void ct_freertos_notify(_ct_tag_t task, const volatile void *state, int given, int is_bare);
void ct_freertos_notify_from_isr(_ct_tag_t task, const volatile void *state, int given, int is_bare,
                                 int wakes);
void ct_freertos_add_stream(_ct_tag_t stream);
void ct_freertos_await_stream(_ct_tag_t task, _ct_tag_t stream, int for_room);

#ifdef __cplusplus
}
#endif

#ifdef __GNUC__
#define CT_FREERTOS_INLINE static __inline__ __attribute__((__always_inline__, __unused__))
#else
#define CT_FREERTOS_INLINE static inline
#endif
#define CT_FREERTOS_ID(pointer) ((_ct_tag_t)(pointer))

/* Tasks. */

#if defined(configUSE_TASK_NOTIFICATIONS) && !configUSE_TASK_NOTIFICATIONS
#define CT_FREERTOS_NOTIFICATIONS(task) 0, 0
#else
#define CT_FREERTOS_NOTIFICATIONS(task) &(task)->ucNotifyState, sizeof(task)->ucNotifyState
#endif

#undef traceTASK_CREATE
#define traceTASK_CREATE(task)                                                                     \
  (ct_freertos_create((task), (task)->pcTaskName),                                                 \
   ct_freertos_add_task(CT_FREERTOS_ID(task), (unsigned)(task)->uxPriority, (task)->pxStack,       \
                        CT_FREERTOS_STACK_NOTE(task)),                                             \
   ct_freertos_add_notifications(CT_FREERTOS_NOTIFICATIONS(task), (task)->pcTaskName))
#undef traceTASK_DELETE
#define traceTASK_DELETE(task)                                                                     \
  (ct_freertos_end_task(CT_FREERTOS_ID(task), CT_FREERTOS_NOTIFICATIONS(task)),                    \
   ct_freertos_delete(task))

/* Only the function that it stands in tells why a task goes into a ready list. The sixth letter of
   its name is I in xTaskIncrementTick, and P where a task that is ready changes its priority. */
CT_FREERTOS_INLINE void ct_freertos_moved(_ct_tag_t ct_task, char ct_letter) {
  if (ct_letter == 'I')
    ct_freertos_time_out(ct_task);
  else if (ct_letter != 'P')
    ct_freertos_ready(ct_task);
}
#define traceMOVED_TASK_TO_READY_STATE(task) ct_freertos_moved(CT_FREERTOS_ID(task), __func__[5])
#define traceTASK_DELAY() ct_task_wait(0)
#define traceTASK_DELAY_UNTIL(tick)                                                                \
  ct_freertos_delay_until(listLIST_ITEM_CONTAINER(&CT_FREERTOS_RUNNING->xEventListItem))
#define traceTASK_SUSPEND(task) ct_freertos_suspend(CT_FREERTOS_ID(task))
#define traceTASK_RESUME_FROM_ISR(task) ct_freertos_from_isr(0, 0, CT_FREERTOS_ID(task))
#define traceTASK_PRIORITY_SET(task, to) ct_task_priority(CT_FREERTOS_ID(task), (unsigned)(to))
#define traceTASK_PRIORITY_INHERIT(task, to) ct_task_inherit(CT_FREERTOS_ID(task), (unsigned)(to))
#define traceTASK_PRIORITY_DISINHERIT(task, to) traceTASK_PRIORITY_INHERIT(task, to)

/* Stacks. No trace macro is told their size, and configRECORD_STACK_HIGH_ADDRESS would change the
   kernel's types. So the top is noted on its way to the processor's port, in a link of the new task
   that is set only after traceTASK_CREATE. Declarations of that function start with a type instead
   of the name pxTopOfStack, and stay as they are. */
#define CT_FREERTOS_STACK_NOTE(task) (&(task)->xStateListItem.pxNext)
#define CT_FREERTOS_SECOND(first, second, ...) second
#define CT_FREERTOS_CHOOSE(...) CT_FREERTOS_SECOND(__VA_ARGS__)
#define CT_FREERTOS_IF_pxTopOfStack                                                                \
  ~, (ct_freertos_prepare_stack(CT_FREERTOS_STACK_NOTE(pxNewTCB), pxNewTCB->pxStack,               \
                                pxTopOfStack + 1, tskSET_NEW_STACKS_TO_KNOWN_VALUE),               \
      pxTopOfStack)
#define pxPortInitialiseStack(top, ...)                                                            \
  pxPortInitialiseStack(CT_FREERTOS_CHOOSE(CT_FREERTOS_IF_##top, top, ~), __VA_ARGS__)

/* Queues, semaphores and mutexes. Of a recursive mutex, only the outermost take gets here. */

/* Only a queue with one slot can be a mutex, or be overwritten. */
CT_FREERTOS_INLINE void ct_freertos_give(void *ct_queue, void *ct_write_to, int ct_has_one_slot) {
  if (ct_has_one_slot)
    ct_freertos_give_one_slot(ct_queue, ct_write_to);
  else
    ct_object_give(CT_FREERTOS_ID(ct_queue));
}
#define traceQUEUE_CREATE(queue)                                                                   \
  ct_freertos_add_queue((queue), (ucQueueType == queueQUEUE_TYPE_MUTEX) |                          \
                                     (ucQueueType == queueQUEUE_TYPE_RECURSIVE_MUTEX))
#define traceCREATE_COUNTING_SEMAPHORE()                                                           \
  ct_object_level(CT_FREERTOS_ID(xHandle), uxInitialCount, uxMaxCount)
#define traceQUEUE_REGISTRY_ADD(queue, name) ct_object_rename(CT_FREERTOS_ID(queue), (name))
#define traceQUEUE_DELETE(queue) ct_object_delete(CT_FREERTOS_ID(queue))
#define traceENTER_xQueueGenericReset(queue, is_new) ct_freertos_reset_queue((queue), (is_new) != 0)
#define traceQUEUE_SEND(queue)                                                                     \
  ct_freertos_give((queue), &(queue)->pcWriteTo, (queue)->uxLength == 1)
#define traceQUEUE_SET_SEND(set) ct_freertos_give_set(set)
#define traceQUEUE_RECEIVE(queue) ct_object_take(CT_FREERTOS_ID(queue))
#define traceQUEUE_SEND_FAILED(queue) ct_object_miss(CT_FREERTOS_ID(queue))
#define traceQUEUE_RECEIVE_FAILED(queue) ct_object_miss(CT_FREERTOS_ID(queue))
#define traceQUEUE_PEEK_FAILED(queue) ct_object_miss(CT_FREERTOS_ID(queue))
#define traceBLOCKING_ON_QUEUE_SEND(queue) ct_task_wait_for_room(CT_FREERTOS_ID(queue))
#define traceBLOCKING_ON_QUEUE_RECEIVE(queue) ct_task_wait(CT_FREERTOS_ID(queue))
#define traceBLOCKING_ON_QUEUE_PEEK(queue) ct_task_wait(CT_FREERTOS_ID(queue))
#define traceQUEUE_SEND_FROM_ISR(queue) ct_freertos_give_from_isr(queue)
#define traceQUEUE_RECEIVE_FROM_ISR(queue) ct_freertos_take_from_isr(queue)
#define traceQUEUE_SEND_FROM_ISR_FAILED(queue)                                                     \
  ct_freertos_from_isr(ct_object_miss, CT_FREERTOS_ID(queue), 0)
#define traceQUEUE_RECEIVE_FROM_ISR_FAILED(queue) traceQUEUE_SEND_FROM_ISR_FAILED(queue)

/* Event groups. An interrupt has the timer task set their bits. */

CT_FREERTOS_INLINE void ct_freertos_take_or_miss(_ct_tag_t ct_object, int ct_got) {
  (ct_got ? ct_object_take : ct_object_miss)(ct_object);
}
#define traceEVENT_GROUP_CREATE(group) ct_object_create(CT_FREERTOS_ID(group), CT_EVENT_FLAGS, 0)
#define traceEVENT_GROUP_DELETE(group) ct_object_delete(CT_FREERTOS_ID(group))
#define traceEVENT_GROUP_SET_BITS(group, bits) ct_object_give(CT_FREERTOS_ID(group))
#define traceEVENT_GROUP_WAIT_BITS_BLOCK(group, bits) ct_task_wait(CT_FREERTOS_ID(group))
#define traceEVENT_GROUP_WAIT_BITS_END(group, bits, timed_out)                                     \
  ct_freertos_take_or_miss(CT_FREERTOS_ID(group), (timed_out) == 0)
#define traceEVENT_GROUP_SYNC_BLOCK(group, set, bits) traceEVENT_GROUP_WAIT_BITS_BLOCK(group, bits)
#define traceEVENT_GROUP_SYNC_END(group, set, bits, timed_out)                                     \
  traceEVENT_GROUP_WAIT_BITS_END(group, bits, timed_out)

/* Notifications, each known by the address of its state. Before version 10.4 a task has one, which
   is no array, and `index` is empty. */

#define CT_FREERTOS_STATE(task, index) ((volatile uint8_t *)&(task)->ucNotifyState + (index + 0))
#define CT_FREERTOS_VALUE(task, index) ((volatile uint32_t *)&(task)->ulNotifiedValue + (index + 0))
#define CT_FREERTOS_SLOT(task, index) CT_FREERTOS_ID(task), CT_FREERTOS_STATE(task, index)
#define traceTASK_NOTIFY_TAKE_BLOCK(index)                                                         \
  ct_freertos_await_notification(CT_FREERTOS_SLOT(CT_FREERTOS_RUNNING, index))
#define traceTASK_NOTIFY_WAIT_BLOCK(index) traceTASK_NOTIFY_TAKE_BLOCK(index)
#define traceTASK_NOTIFY_TAKE(index)                                                               \
  ct_freertos_take_notification(CT_FREERTOS_SLOT(CT_FREERTOS_RUNNING, index),                      \
                                *CT_FREERTOS_VALUE(CT_FREERTOS_RUNNING, index) != 0)
#define traceTASK_NOTIFY_WAIT(index)                                                               \
  ct_freertos_take_notification(CT_FREERTOS_SLOT(CT_FREERTOS_RUNNING, index),                      \
                                *CT_FREERTOS_STATE(CT_FREERTOS_RUNNING, index) ==                  \
                                    taskNOTIFICATION_RECEIVED)
#define traceTASK_NOTIFY(index)                                                                    \
  ct_freertos_notify(CT_FREERTOS_SLOT(pxTCB, index), xReturn == pdPASS, eAction == eNoAction)
#define traceTASK_NOTIFY_FROM_ISR(index)                                                           \
  ct_freertos_notify_from_isr(CT_FREERTOS_SLOT(pxTCB, index), xReturn == pdPASS,                   \
                              eAction == eNoAction,                                                \
                              ucOriginalNotifyState == taskWAITING_NOTIFICATION)
#define traceTASK_NOTIFY_GIVE_FROM_ISR(index)                                                      \
  ct_freertos_notify_from_isr(CT_FREERTOS_SLOT(pxTCB, index), 1, 0,                                \
                              ucOriginalNotifyState == taskWAITING_NOTIFICATION)

/* Stream and message buffers. */

CT_FREERTOS_INLINE void ct_freertos_stream_from_isr(void (*ct_send)(_ct_tag_t), _ct_tag_t ct_stream,
                                                    int ct_done) {
  ct_freertos_from_isr(ct_done ? ct_send : ct_object_miss, ct_stream, 0);
}
#define traceSTREAM_BUFFER_CREATE(stream, type) ct_freertos_add_stream(CT_FREERTOS_ID(stream))
#define traceSTREAM_BUFFER_DELETE(stream) ct_object_delete(CT_FREERTOS_ID(stream))
#define traceSTREAM_BUFFER_SEND(stream, bytes) ct_object_give(CT_FREERTOS_ID(stream))
#define traceSTREAM_BUFFER_RECEIVE(stream, bytes) ct_object_take(CT_FREERTOS_ID(stream))
#define traceSTREAM_BUFFER_SEND_FAILED(stream) ct_object_miss(CT_FREERTOS_ID(stream))
#define traceSTREAM_BUFFER_RECEIVE_FAILED(stream) ct_object_miss(CT_FREERTOS_ID(stream))
#define traceBLOCKING_ON_STREAM_BUFFER_SEND(stream)                                                \
  ct_freertos_await_stream(CT_FREERTOS_ID(pxStreamBuffer->xTaskWaitingToSend),                     \
                           CT_FREERTOS_ID(stream), 1)
#define traceBLOCKING_ON_STREAM_BUFFER_RECEIVE(stream)                                             \
  ct_freertos_await_stream(CT_FREERTOS_ID(pxStreamBuffer->xTaskWaitingToReceive),                  \
                           CT_FREERTOS_ID(stream), 0)
#define traceSTREAM_BUFFER_SEND_FROM_ISR(stream, bytes)                                            \
  ct_freertos_stream_from_isr(ct_object_give, CT_FREERTOS_ID(stream), (bytes) != 0)
#define traceSTREAM_BUFFER_RECEIVE_FROM_ISR(stream, bytes)                                         \
  ct_freertos_stream_from_isr(ct_object_take, CT_FREERTOS_ID(stream), (bytes) != 0)

#endif
#endif
