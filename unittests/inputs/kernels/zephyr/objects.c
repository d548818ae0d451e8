/* Passes the trace points of each call in Zephyr's order. */
#include <zephyr/kernel.h>

void kernel_pend(_wait_q_t *wait_q) {
  sys_port_trace_k_thread_sched_pend(k_current_get());
  wait_q->waitq = k_current_get();
}

void kernel_wake(_wait_q_t *wait_q) {
  if (wait_q->waitq)
    sys_port_trace_k_thread_sched_ready(wait_q->waitq);
  wait_q->waitq = NULL;
}

static struct k_thread *volatile due;

/* As in older releases, it does not report itself. */
void SysTick_Handler(void);
void SysTick_Handler(void) {
  due->base.thread_state = 0;
  sys_port_trace_k_thread_sched_ready(due);
}

void kernel_time_out(struct k_thread *thread) {
  due = thread;
  *(volatile uint32_t *)0xe000ed04 = 1UL << 26; /* SysTick is pending */
  __asm__ volatile("dsb\nisb" ::: "memory");
}

void k_mutex_lock(struct k_mutex *mutex, k_timeout_t timeout) {
  if (!mutex->owner || mutex->owner == k_current_get()) {
    mutex->owner = k_current_get();
    mutex->lock_count++;
    sys_port_trace_k_mutex_lock_exit(mutex, timeout, 0);
  } else if (timeout == K_NO_WAIT) {
    sys_port_trace_k_mutex_lock_exit(mutex, timeout, -EBUSY);
  } else {
    kernel_pend(&mutex->wait_q);
  }
}

void k_mutex_unlock(struct k_mutex *mutex) {
  sys_port_trace_k_mutex_unlock_enter(mutex);
  if (--mutex->lock_count)
    return;
  mutex->owner = NULL;
  kernel_wake(&mutex->wait_q);
}

void k_msgq_put(struct k_msgq *msgq, k_timeout_t timeout) {
  sys_port_trace_k_msgq_put_enter(msgq, timeout);
  if (msgq->used_msgs < msgq->max_msgs) {
    msgq->used_msgs++;
  } else if (timeout != K_NO_WAIT) {
    sys_port_trace_k_msgq_put_blocking(msgq, timeout);
    kernel_pend(&msgq->wait_q);
  }
}

void k_msgq_get(struct k_msgq *msgq, k_timeout_t timeout) {
  (void)timeout;
  sys_port_trace_k_msgq_get_enter(msgq, timeout);
  kernel_wake(&msgq->wait_q);
}

/* The trace point comes even if the call will not block. */
void k_queue_get(struct k_queue *queue, k_timeout_t timeout) {
  sys_port_trace_k_queue_get_enter(queue, timeout);
  sys_port_trace_k_queue_get_blocking(queue, timeout);
  if (timeout == K_NO_WAIT)
    sys_port_trace_k_queue_get_exit(queue, timeout, NULL);
  else
    kernel_pend(&queue->wait_q);
}

void k_queue_append(struct k_queue *queue) {
  sys_port_trace_k_queue_queue_insert_enter(queue, false);
  kernel_wake(&queue->wait_q);
}

void k_poll(k_timeout_t timeout) {
  static _wait_q_t pollers;
  sys_port_trace_k_poll_api_poll_enter(NULL);
  if (timeout == K_NO_WAIT)
    sys_port_trace_k_poll_api_poll_exit(NULL, -EAGAIN);
  else
    kernel_pend(&pollers);
}
