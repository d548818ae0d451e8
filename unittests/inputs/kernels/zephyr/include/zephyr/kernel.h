/* As much of Zephyr as the port meets. */
#ifndef ZEPHYR_KERNEL_H
#define ZEPHYR_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EAGAIN 11
#define EBUSY 16
#define K_NO_WAIT 0
#define K_TIMEOUT_EQ(a, b) ((a) == (b))
#define K_LOWEST_THREAD_PRIO 15
#define _THREAD_SLEEPING 4
#define _THREAD_SUSPENDED 16
#define CONFIG_STACK_SENTINEL 0
#define CONFIG_INIT_STACKS 1
#define IS_ENABLED(option) (option)
#define CONTAINER_OF(at, type, field) ((type *)((char *)(at) - offsetof(type, field)))

typedef int k_timeout_t;
/* One waiter is enough. */
typedef struct {
  struct k_thread *waitq;
} _wait_q_t;
#define sys_dlist_peek_head(list) (*(list))
typedef struct node {
  struct node *next;
} sys_sfnode_t;
#define sys_sflist_peek_head(list) (*(list))
#define sys_sflist_peek_next(item) ((item)->next)
#define sys_sflist_is_empty(list) (!*(list))

struct k_thread {
  struct {
    int prio, thread_state;
  } base;
  struct {
    uintptr_t start;
    size_t size;
  } stack_info;
  const char *name;
};
struct k_work_q {
  struct k_thread thread;
  _wait_q_t notifyq;
};
struct k_mutex {
  _wait_q_t wait_q;
  struct k_thread *owner;
  unsigned lock_count;
};
struct k_sem {
  _wait_q_t wait_q;
  unsigned count, limit;
};
struct k_msgq {
  _wait_q_t wait_q;
  unsigned used_msgs, max_msgs;
};
struct k_stack {
  _wait_q_t wait_q;
  int *base, *next, *top;
};
struct k_queue {
  sys_sfnode_t *data_q;
  _wait_q_t wait_q;
};
struct k_mem_slab {
  struct {
    size_t block_size;
  } info;
};
#define PLAIN(type) struct type { _wait_q_t wait_q; }
PLAIN(k_condvar);
PLAIN(k_event);
PLAIN(k_fifo);
PLAIN(k_heap);
PLAIN(k_lifo);
PLAIN(k_mbox);
PLAIN(k_pipe);
PLAIN(k_timer);

extern struct kernel {
  struct {
    struct k_thread *current;
  } cpus[1];
} _kernel;

void *k_malloc(size_t size);
uint32_t k_cycle_get_32(void);
const char *k_thread_name_get(struct k_thread *thread);
void kernel_create(struct k_thread *thread);
void kernel_name(struct k_thread *thread, const char *name);
void kernel_switch(struct k_thread *thread);
void kernel_abort(struct k_thread *thread);

/* A call that blocks returns at once here, and kernel_wake or kernel_time_out ends its wait. */
#define k_current_get() (_kernel.cpus[0].current)
void k_mutex_lock(struct k_mutex *mutex, k_timeout_t timeout);
void k_mutex_unlock(struct k_mutex *mutex);
void k_msgq_put(struct k_msgq *msgq, k_timeout_t timeout);
void k_msgq_get(struct k_msgq *msgq, k_timeout_t timeout);
void k_queue_get(struct k_queue *queue, k_timeout_t timeout);
void k_queue_append(struct k_queue *queue);
void k_poll(k_timeout_t timeout);
void kernel_pend(_wait_q_t *wait_q);
void kernel_wake(_wait_q_t *wait_q);
void kernel_time_out(struct k_thread *thread);

#include "tracing_user.h"

#endif
