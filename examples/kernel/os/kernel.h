/* A small preemptive kernel for Cortex-M3: tasks by priority, queues, mutexes, and pools of blocks.
 */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>

/* The highest priority that is ready runs, and tasks of one priority take turns at each tick.
   A task ends by returning. Gives 0 if there is no memory for it. */
int task_create(const char *name, unsigned priority, void (*entry)(void *), void *argument);
void task_sleep(unsigned ticks);

/* Makes the caller the idle task, below all others, and returns when they have ended. The
   caller's stack needs as much room left as a task's. */
void kernel_run(void);
/* How often the running task has been switched in. */
unsigned task_entries(void);

enum { QUEUE_LENGTH = 8 };

/* Empty when it is all zeros. */
struct queue {
  void *items[QUEUE_LENGTH];
  unsigned first, count;
};

/* Gives 0 if the queue is full. Interrupt handlers may call it. */
int queue_send(struct queue *queue, void *item);
/* Waits until there is an item. */
void *queue_receive(struct queue *queue);

/* Free when it is all zeros. */
struct mutex {
  struct mutex_waiter *waiters; /* the highest priority first */
  int is_held;
};

#define WAIT_FOREVER (~0u)

/* Gives 0 if the mutex has not become free within `ticks`. */
int mutex_lock(struct mutex *mutex, unsigned ticks);
void mutex_unlock(struct mutex *mutex);

/* What the reports are to call an object. Say it before the first use. */
#if defined(KERNEL_HOOKS) && CT_WAITS
void queue_name(const struct queue *queue, const char *name);
void mutex_name(const struct mutex *mutex, const char *name);
#else
#define queue_name(queue, name) ((void)0)
#define mutex_name(mutex, name) ((void)0)
#endif

enum mem_status { MEM_OK, MEM_NOT_A_BLOCK, MEM_NOT_IN_USE };

/* A block from the smallest pool that fits and has one left, or null. */
void *_mem_alloc(size_t size);
enum mem_status _mem_free(void *block);

#endif
