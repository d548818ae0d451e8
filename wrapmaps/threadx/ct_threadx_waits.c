/* ThreadX's objects and waits; part of ct_threadx.c. A hook runs before its service has done
   anything, so it works out from the object what the service is about to do. */
#include "tx_timer.h"

#define CT_ID(pointer) ((_ct_tag_t)(pointer))

static unsigned ct_urgency(UINT priority) { return (unsigned)(TX_MAX_PRIORITIES - 1 - priority); }

/* The object is not to be had. Says whether the caller will wait for it. */
static int ct_wait_or_miss(const void *object, ULONG wait, void (*send_wait)(_ct_tag_t)) {
  int waits = wait != TX_NO_WAIT && _tx_thread_preempt_disable == 0;
  (waits ? send_wait : ct_object_miss)(CT_ID(object));
  return waits;
}

/* On other processors than Cortex-M, each handler that may call the kernel has told it so. */
int ct_threadx_enter_handler(void) { return ct_scheduler_enter_if_unreported_isr(); }

void ct_threadx_exit_handler(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }

void ct_threadx_new_stack(const TX_THREAD *thread) {
#ifdef TX_DISABLE_STACK_FILLING
  unsigned long paint = CT_NOT_PAINTED;
#else
  /* TX_STACK_FILL may be a random byte, which the kernel has forgotten by now. */
  unsigned long paint = *(const UCHAR *)thread->tx_thread_stack_start * 0x01010101UL;
#endif
  ct_task_stack(CT_ID(thread), thread->tx_thread_stack_start, thread->tx_thread_stack_size, paint);
}

void ct_threadx_new_thread(const TX_THREAD *thread) {
  ct_task_priority(CT_ID(thread), ct_urgency(thread->tx_thread_priority));
  ct_threadx_new_stack(thread);
  ct_task_suspend(CT_ID(thread));
}

void ct_threadx_new_object(const void *object, unsigned kind, const char *name) {
  ct_object_create(CT_ID(object), kind, name);
}

void ct_threadx_new_queue(const TX_QUEUE *queue) {
  ct_object_create(CT_ID(queue), CT_QUEUE, queue->tx_queue_name);
  ct_object_level(CT_ID(queue), 0, queue->tx_queue_capacity);
}

void ct_threadx_new_semaphore(const TX_SEMAPHORE *semaphore) {
  ct_object_create(CT_ID(semaphore), CT_SEMAPHORE, semaphore->tx_semaphore_name);
  ct_object_level(CT_ID(semaphore), semaphore->tx_semaphore_count, 0);
}

void ct_threadx_delete_object(const void *object) { ct_object_delete(CT_ID(object)); }

void ct_threadx_mutex_get(const TX_MUTEX *mutex, ULONG wait) {
  const TX_THREAD *self = _tx_thread_current_ptr, *owner = mutex->tx_mutex_owner;
  if (mutex->tx_mutex_ownership_count == 0 || owner == self) {
    ct_object_take(CT_ID(mutex));
  } else if (ct_wait_or_miss(mutex, wait, ct_task_wait) && mutex->tx_mutex_inherit && owner &&
             owner->tx_thread_state != TX_READY &&
             owner->tx_thread_priority > self->tx_thread_priority) {
    /* An owner that is ready gets its priority by way of ct_threadx_resume. */
    ct_task_inherit(CT_ID(owner), ct_urgency(self->tx_thread_priority));
  }
}

/* Which waiter gets it is not settled yet: ct_threadx_resume tells. */
void ct_threadx_mutex_put(const TX_MUTEX *mutex) {
  /* The kernel puts a mutex that it has just deleted. */
  if (mutex->tx_mutex_ownership_count == 0 || mutex->tx_mutex_id == TX_CLEAR_ID)
    return;
  if (mutex->tx_mutex_owner == _tx_thread_current_ptr)
    ct_object_give(CT_ID(mutex));
  else if (_tx_thread_preempt_disable != 0) /* its owner is being terminated */
    ct_object_give_for(CT_ID(mutex), CT_ID(mutex->tx_mutex_owner));
}

void ct_threadx_semaphore_get(const TX_SEMAPHORE *semaphore, ULONG wait) {
  if (semaphore->tx_semaphore_count != 0)
    ct_object_take(CT_ID(semaphore));
  else
    ct_wait_or_miss(semaphore, wait, ct_task_wait);
}

void ct_threadx_semaphore_put(const TX_SEMAPHORE *semaphore) {
  ct_object_give(CT_ID(semaphore));
  if (semaphore->tx_semaphore_suspended_count != 0)
    ct_object_take_for(CT_ID(semaphore), CT_ID(semaphore->tx_semaphore_suspension_list));
}

void ct_threadx_ceiling_put(const TX_SEMAPHORE *semaphore, ULONG ceiling) {
  if (semaphore->tx_semaphore_suspended_count != 0 || semaphore->tx_semaphore_count < ceiling)
    ct_threadx_semaphore_put(semaphore);
  else
    ct_object_miss(CT_ID(semaphore));
}

void ct_threadx_queue_send(const TX_QUEUE *queue, ULONG wait) {
  if (queue->tx_queue_available_storage == 0) {
    ct_wait_or_miss(queue, wait, ct_task_wait_for_room);
    return;
  }
  ct_object_give(CT_ID(queue));
  if (queue->tx_queue_suspended_count != 0)
    ct_object_take_for(CT_ID(queue), CT_ID(queue->tx_queue_suspension_list));
}

void ct_threadx_queue_receive(const TX_QUEUE *queue, ULONG wait) {
  if (queue->tx_queue_enqueued == 0) {
    ct_wait_or_miss(queue, wait, ct_task_wait);
    return;
  }
  ct_object_take(CT_ID(queue));
  if (queue->tx_queue_suspended_count != 0)
    ct_object_give_for(CT_ID(queue), CT_ID(queue->tx_queue_suspension_list));
}

void ct_threadx_queue_flush(const TX_QUEUE *queue) {
  ct_object_level(CT_ID(queue), 0, queue->tx_queue_capacity);
}

void ct_threadx_flags_get(const TX_EVENT_FLAGS_GROUP *group, ULONG flags, UINT option, ULONG wait) {
  ULONG found =
      flags & group->tx_event_flags_group_current & ~group->tx_event_flags_group_delayed_clear;
  if (found != 0 && (found == flags || !(option & TX_AND)))
    ct_object_take(CT_ID(group));
  else
    ct_wait_or_miss(group, flags != 0 ? wait : TX_NO_WAIT, ct_task_wait);
}

void ct_threadx_flags_set(const TX_EVENT_FLAGS_GROUP *group, UINT option) {
  if (!(option & TX_AND))
    ct_object_give(CT_ID(group));
}

void ct_threadx_sleep(void) { ct_task_wait(0); }

/* Whether a thread that stops in this state is first heard of in ct_threadx_suspend. From
   TX_BLOCK_MEMORY to TX_TCP_IP it waits for a pool, a driver, FileX or NetX. */
static int ct_is_told_late(UINT state) {
  return state == TX_SUSPENDED || state == TX_COMPLETED ||
         (state >= TX_BLOCK_MEMORY && state <= TX_TCP_IP);
}

void ct_threadx_suspend(const TX_THREAD *thread) {
  UINT state = thread->tx_thread_state;
  if (!ct_is_told_late(state))
    return;
  if (state >= TX_BLOCK_MEMORY && thread == _tx_thread_current_ptr)
    ct_task_wait(CT_ID(thread->tx_thread_suspend_control_block));
  else
    ct_task_suspend(CT_ID(thread));
}

void ct_threadx_resume(const TX_THREAD *thread) {
  UINT state = thread->tx_thread_state;
  int is_served = thread->tx_thread_suspend_status == TX_SUCCESS;
  if (state == TX_PRIORITY_CHANGE) {
    /* It has only left the ready list in order to come back at another place. */
    ct_task_inherit(CT_ID(thread), ct_urgency(thread->tx_thread_priority));
    return;
  }
  if (state == TX_READY || state == TX_COMPLETED || state == TX_TERMINATED)
    return;
  /* An interrupt may end a wait before it has begun. */
  if (thread->tx_thread_suspending && ct_is_told_late(state) &&
      thread->tx_thread_suspend_status != TX_WAIT_ABORTED && !thread->tx_thread_delayed_suspend)
    return;
  if (is_served && (state == TX_MUTEX_SUSP || state == TX_EVENT_FLAG))
    ct_object_take_for(CT_ID(thread->tx_thread_suspend_control_block), CT_ID(thread));
#ifndef TX_NO_TIMER
  if (_tx_timer_expired_timer_ptr == &thread->tx_thread_timer && (!is_served || state == TX_SLEEP))
    ct_task_timeout(CT_ID(thread));
#endif
  if (thread->tx_thread_delayed_suspend)
    ct_task_suspend(CT_ID(thread));
  else
    ct_task_ready(CT_ID(thread));
}

void ct_threadx_terminate(const TX_THREAD *thread) {
  if (thread->tx_thread_state == TX_READY || thread->tx_thread_state > TX_SUSPENDED)
    ct_task_suspend(CT_ID(thread));
}

void ct_threadx_priority(const TX_THREAD *thread, UINT priority) {
  ct_task_priority(CT_ID(thread), ct_urgency(priority));
  if (thread->tx_thread_state != TX_READY && thread->tx_thread_inherit_priority < priority)
    ct_task_inherit(CT_ID(thread), ct_urgency(thread->tx_thread_inherit_priority));
}
