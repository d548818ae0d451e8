/* The trace points of Zephyr's waits. Every source of the kernel sees this, by tracing_user.h. */
#ifndef CT_ZEPHYR_WAITS_H
#define CT_ZEPHYR_WAITS_H

#include "ct_hooks.h"

#ifdef __cplusplus
extern "C" {
#endif

struct k_msgq;
struct k_mutex;
struct k_queue;
struct k_sem;
struct k_stack;
struct k_thread;

/* From a thread or from any handler. */
void ct_zephyr_send(void (*send)(_ct_tag_t), const void *subject);

void ct_zephyr_create_sem(struct k_sem *sem);
void ct_zephyr_create_msgq(struct k_msgq *msgq);
void ct_zephyr_create_stack(struct k_stack *stack);
void ct_zephyr_count_if(int has_changed, struct k_queue *queue);

/* The object is about to get or yield an item, if it can. `waiters` is its wait queue. */
void ct_zephyr_put(const void *object, void *waiters, int has_room);
void ct_zephyr_get(const void *object, void *waiters, int has_item);

void ct_zephyr_locked(struct k_mutex *mutex, int result);
void ct_zephyr_unlock(struct k_mutex *mutex);

/* If the thread next joins a wait queue that lies in this object, it waits for the object. */
void ct_zephyr_will_wait(const void *object, unsigned bytes, int for_room);
void ct_zephyr_pend(struct k_thread *thread, const void *waiters);
void ct_zephyr_polls(int does);
void ct_zephyr_if_stopped(struct k_thread *thread);
void ct_zephyr_priority(struct k_thread *thread);

#ifdef __cplusplus
}
#endif

#define CT_ID(pointer) ((_ct_tag_t)(pointer))
#define CT_CREATE(object, kind) ct_object_create(CT_ID(object), kind, 0)
#define CT_WILL_WAIT(object, for_room) ct_zephyr_will_wait(object, sizeof *(object), for_room)
#define CT_PUT_MESSAGE(msgq)                                                                       \
  ct_zephyr_put(msgq, &(msgq)->wait_q, (msgq)->used_msgs < (msgq)->max_msgs)
#define CT_MISS_IF(failed, object) ((failed) ? ct_zephyr_send(ct_object_miss, object) : (void)0)
#define CT_TAKE_OR_MISS(took, object)                                                              \
  ct_zephyr_send((took) ? ct_object_take : ct_object_miss, object)
/* Of a pipe, which gives what it has moved of `len` bytes when the time is up. */
#define CT_FELL_SHORT(result) ((result) == -EAGAIN || ((result) >= 0 && (size_t)(result) < len))
/* A miss without a wait would be put down to an earlier wait, whose success sent nothing. Not all
   trace points are given the call's `timeout`. */
#define CT_TIMEOUT_IF(failed, object)                                                              \
  CT_MISS_IF((failed) && !K_TIMEOUT_EQ(timeout, K_NO_WAIT), object)

/* The scheduler passes `wait_q` to no trace point, so it is named here. */
#undef sys_port_trace_k_thread_sched_pend
#define sys_port_trace_k_thread_sched_pend(thread) ct_zephyr_pend(thread, wait_q)
#undef sys_port_trace_k_thread_sched_ready
#define sys_port_trace_k_thread_sched_ready(thread) ct_zephyr_send(ct_task_ready, thread)
#undef sys_port_trace_k_thread_sched_priority_set
#define sys_port_trace_k_thread_sched_priority_set(thread, priority) ct_zephyr_priority(thread)
#undef sys_port_trace_k_thread_suspend_exit
#define sys_port_trace_k_thread_suspend_exit(thread) ct_zephyr_if_stopped(thread)
#undef sys_port_trace_k_thread_join_enter
#define sys_port_trace_k_thread_join_enter(thread, timeout) CT_WILL_WAIT(thread, 0)
#undef sys_port_trace_k_thread_join_exit
#define sys_port_trace_k_thread_join_exit(thread, timeout, result)                                 \
  CT_MISS_IF((result) == -EAGAIN, thread)
#undef sys_port_trace_k_poll_api_poll_enter
#define sys_port_trace_k_poll_api_poll_enter(events) ct_zephyr_polls(1)
#undef sys_port_trace_k_poll_api_poll_exit
#define sys_port_trace_k_poll_api_poll_exit(events, result)                                        \
  (ct_zephyr_polls(0), CT_TIMEOUT_IF((result) == -EAGAIN, k_current_get()))

#undef sys_port_trace_k_mutex_init
#define sys_port_trace_k_mutex_init(mutex, result) CT_CREATE(mutex, CT_MUTEX)
#undef sys_port_trace_k_mutex_lock_exit
#define sys_port_trace_k_mutex_lock_exit(mutex, timeout, result) ct_zephyr_locked(mutex, result)
#undef sys_port_trace_k_mutex_unlock_enter
#define sys_port_trace_k_mutex_unlock_enter(mutex) ct_zephyr_unlock(mutex)

/* From here to the stacks, the kernel holds the object's lock at each entry that is used. */
#undef sys_port_trace_k_sem_init
#define sys_port_trace_k_sem_init(sem, result) ((result) == 0 ? ct_zephyr_create_sem(sem) : (void)0)
#undef sys_port_trace_k_sem_give_enter
#define sys_port_trace_k_sem_give_enter(sem)                                                       \
  ct_zephyr_put(sem, &(sem)->wait_q, (sem)->count < (sem)->limit)
#undef sys_port_trace_k_sem_take_enter
#define sys_port_trace_k_sem_take_enter(sem, timeout)                                              \
  ct_zephyr_get(sem, &(sem)->wait_q, (sem)->count != 0)
#undef sys_port_trace_k_sem_take_exit
#define sys_port_trace_k_sem_take_exit(sem, timeout, result) CT_MISS_IF((result) != 0, sem)
#undef sys_port_trace_k_sem_reset
#define sys_port_trace_k_sem_reset(sem) ct_object_level(CT_ID(sem), 0, 0)

#undef sys_port_trace_k_msgq_init
#define sys_port_trace_k_msgq_init(msgq) ct_zephyr_create_msgq(msgq)
#undef sys_port_trace_k_msgq_put_enter
#define sys_port_trace_k_msgq_put_enter(msgq, timeout) CT_PUT_MESSAGE(msgq)
#undef sys_port_trace_k_msgq_put_front_enter
#define sys_port_trace_k_msgq_put_front_enter(msgq, timeout) CT_PUT_MESSAGE(msgq)
#undef sys_port_trace_k_msgq_put_blocking
#define sys_port_trace_k_msgq_put_blocking(msgq, timeout) CT_WILL_WAIT(msgq, 1)
#undef sys_port_trace_k_msgq_put_front_blocking
#define sys_port_trace_k_msgq_put_front_blocking(msgq, timeout) CT_WILL_WAIT(msgq, 1)
#undef sys_port_trace_k_msgq_put_exit
#define sys_port_trace_k_msgq_put_exit(msgq, timeout, result) CT_MISS_IF((result) != 0, msgq)
#undef sys_port_trace_k_msgq_put_front_exit
#define sys_port_trace_k_msgq_put_front_exit(msgq, timeout, result) CT_MISS_IF((result) != 0, msgq)
#undef sys_port_trace_k_msgq_get_enter
#define sys_port_trace_k_msgq_get_enter(msgq, timeout)                                             \
  ct_zephyr_get(msgq, &(msgq)->wait_q, (msgq)->used_msgs != 0)
#undef sys_port_trace_k_msgq_get_exit
#define sys_port_trace_k_msgq_get_exit(msgq, timeout, result) CT_MISS_IF((result) != 0, msgq)
#undef sys_port_trace_k_msgq_purge
#define sys_port_trace_k_msgq_purge(msgq) ct_object_level(CT_ID(msgq), 0, 0)

#undef sys_port_trace_k_queue_init
#define sys_port_trace_k_queue_init(queue) CT_CREATE(queue, CT_QUEUE)
#undef sys_port_trace_k_queue_queue_insert_enter
#define sys_port_trace_k_queue_queue_insert_enter(queue, allocates)                                \
  ct_zephyr_put(queue, &(queue)->wait_q, 1)
#undef sys_port_trace_k_queue_queue_insert_exit
#define sys_port_trace_k_queue_queue_insert_exit(queue, allocates, result)                         \
  ct_zephyr_count_if((result) != 0, queue)
#undef sys_port_trace_k_queue_get_enter
#define sys_port_trace_k_queue_get_enter(queue, timeout)                                           \
  ct_zephyr_get(queue, &(queue)->wait_q, !sys_sflist_is_empty(&(queue)->data_q))
#undef sys_port_trace_k_queue_get_blocking
#define sys_port_trace_k_queue_get_blocking(queue, timeout) CT_WILL_WAIT(queue, 0)
#undef sys_port_trace_k_queue_get_exit
#define sys_port_trace_k_queue_get_exit(queue, given, item) CT_TIMEOUT_IF((item) == NULL, queue)

#undef sys_port_trace_k_stack_init
#define sys_port_trace_k_stack_init(stack) ct_zephyr_create_stack(stack)
#undef sys_port_trace_k_stack_push_enter
#define sys_port_trace_k_stack_push_enter(stack)                                                   \
  ct_zephyr_put(stack, &(stack)->wait_q, (stack)->next != (stack)->top)
#undef sys_port_trace_k_stack_push_exit
#define sys_port_trace_k_stack_push_exit(stack, result) CT_MISS_IF((result) != 0, stack)
#undef sys_port_trace_k_stack_pop_enter
#define sys_port_trace_k_stack_pop_enter(stack, timeout)                                           \
  ct_zephyr_get(stack, &(stack)->wait_q, (stack)->next != (stack)->base)
#undef sys_port_trace_k_stack_pop_exit
#define sys_port_trace_k_stack_pop_exit(stack, timeout, result) CT_MISS_IF((result) != 0, stack)

/* The first count tells reports that those who are woken next have got an item. */
#undef sys_port_trace_k_queue_append_list_enter
#define sys_port_trace_k_queue_append_list_enter(queue) ct_zephyr_count_if(1, queue)
#undef sys_port_trace_k_queue_append_list_exit
#define sys_port_trace_k_queue_append_list_exit(queue, result) ct_zephyr_count_if(1, queue)
#undef sys_port_trace_k_queue_remove_exit
#define sys_port_trace_k_queue_remove_exit(queue, found) ct_zephyr_count_if(found, queue)

#undef sys_port_trace_k_condvar_init
#define sys_port_trace_k_condvar_init(condvar, result) CT_CREATE(condvar, CT_CONDITION)
#undef sys_port_trace_k_condvar_signal_enter
#define sys_port_trace_k_condvar_signal_enter(condvar) ct_zephyr_send(ct_object_give, condvar)
#undef sys_port_trace_k_condvar_broadcast_enter
#define sys_port_trace_k_condvar_broadcast_enter(condvar) ct_zephyr_send(ct_object_give, condvar)

/* Of the rest, only the waits are sent. Pipes have had two sets of functions. */
#undef sys_port_trace_k_event_init
#define sys_port_trace_k_event_init(event) CT_CREATE(event, CT_EVENT_FLAGS)
#undef sys_port_trace_k_event_wait_exit
#define sys_port_trace_k_event_wait_exit(event, wanted, got)                                       \
  CT_TIMEOUT_IF((wanted) != 0 && (got) == 0, event)
#undef sys_port_trace_k_mem_slab_init
#define sys_port_trace_k_mem_slab_init(slab, result) CT_CREATE(slab, CT_POOL)
#undef sys_port_trace_k_mem_slab_alloc_exit
#define sys_port_trace_k_mem_slab_alloc_exit(slab, timeout, result)                                \
  CT_MISS_IF((result) == -EAGAIN, slab)
#undef sys_port_trace_k_heap_init
#define sys_port_trace_k_heap_init(heap) CT_CREATE(heap, CT_POOL)
#undef sys_port_trace_k_heap_alloc_helper_blocking
#define sys_port_trace_k_heap_alloc_helper_blocking(heap, timeout) CT_WILL_WAIT(heap, 0)
#undef sys_port_trace_k_heap_aligned_alloc_blocking
#define sys_port_trace_k_heap_aligned_alloc_blocking(heap, timeout) CT_WILL_WAIT(heap, 0)
#undef sys_port_trace_k_heap_alloc_exit
#define sys_port_trace_k_heap_alloc_exit(heap, given, block)                                       \
  (K_TIMEOUT_EQ(given, K_NO_WAIT) ? (void)0 : CT_TAKE_OR_MISS(block, heap))
#undef sys_port_trace_k_heap_aligned_alloc_exit
#define sys_port_trace_k_heap_aligned_alloc_exit(heap, given, block)                               \
  (K_TIMEOUT_EQ(given, K_NO_WAIT) ? (void)0 : CT_TAKE_OR_MISS(block, heap))
#undef sys_port_trace_k_heap_realloc_exit
#define sys_port_trace_k_heap_realloc_exit(heap, old, bytes, given, block)                         \
  CT_TAKE_OR_MISS((block) || !(bytes), heap)
#undef sys_port_trace_k_timer_init
#define sys_port_trace_k_timer_init(timer) CT_CREATE(timer, CT_NOTIFICATION)
#undef sys_port_trace_k_timer_status_sync_blocking
#define sys_port_trace_k_timer_status_sync_blocking(timer, timeout) CT_WILL_WAIT(timer, 0)
#undef sys_port_trace_k_mbox_init
#define sys_port_trace_k_mbox_init(mbox) CT_CREATE(mbox, CT_STREAM)
#undef sys_port_trace_k_mbox_message_put_blocking
#define sys_port_trace_k_mbox_message_put_blocking(mbox, timeout) CT_WILL_WAIT(mbox, 1)
#undef sys_port_trace_k_mbox_message_put_exit
#define sys_port_trace_k_mbox_message_put_exit(mbox, timeout, result)                              \
  CT_MISS_IF((result) == -EAGAIN, mbox)
#undef sys_port_trace_k_mbox_get_blocking
#define sys_port_trace_k_mbox_get_blocking(mbox, timeout) CT_WILL_WAIT(mbox, 0)
#undef sys_port_trace_k_mbox_get_exit
#define sys_port_trace_k_mbox_get_exit(mbox, timeout, result) CT_MISS_IF((result) == -EAGAIN, mbox)
#undef sys_port_trace_k_pipe_init
#define sys_port_trace_k_pipe_init(pipe, ...) CT_CREATE(pipe, CT_STREAM)
#undef sys_port_trace_k_pipe_write_blocking
#define sys_port_trace_k_pipe_write_blocking(pipe, timeout) CT_WILL_WAIT(pipe, 1)
#undef sys_port_trace_k_pipe_write_exit
#define sys_port_trace_k_pipe_write_exit(pipe, result) CT_TIMEOUT_IF(CT_FELL_SHORT(result), pipe)
#undef sys_port_trace_k_pipe_read_blocking
#define sys_port_trace_k_pipe_read_blocking(pipe, timeout) CT_WILL_WAIT(pipe, 0)
#undef sys_port_trace_k_pipe_read_exit
#define sys_port_trace_k_pipe_read_exit(pipe, result) CT_TIMEOUT_IF(CT_FELL_SHORT(result), pipe)
#undef sys_port_trace_k_pipe_put_blocking
#define sys_port_trace_k_pipe_put_blocking(pipe, timeout) CT_WILL_WAIT(pipe, 1)
#undef sys_port_trace_k_pipe_put_exit
#define sys_port_trace_k_pipe_put_exit(pipe, timeout, result) CT_MISS_IF((result) == -EAGAIN, pipe)
#undef sys_port_trace_k_pipe_get_blocking
#define sys_port_trace_k_pipe_get_blocking(pipe, timeout) CT_WILL_WAIT(pipe, 0)
#undef sys_port_trace_k_pipe_get_exit
#define sys_port_trace_k_pipe_get_exit(pipe, timeout, result) CT_MISS_IF((result) == -EAGAIN, pipe)

#endif
