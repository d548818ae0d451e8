/* Mutexes. Their holder does not inherit the priority of those who wait. */
#include "internal.h"

/* Lives on the stack of the task that waits. */
struct mutex_waiter {
  struct task *task;
  struct mutex_waiter *next;
  int has_got_it;
};

/* Call it with interrupts off; `state` turns them on while the task waits. */
static int wait_for_turn(struct mutex *mutex, unsigned ticks, uint32_t state) {
  struct mutex_waiter self = {.task = current_task}, **link = &mutex->waiters;
  while (*link && (*link)->task->priority >= current_task->priority)
    link = &(*link)->next;
  self.next = *link;
  *link = &self;

  hook_task_wait(mutex);
  current_task->waits_for = mutex;
  current_task->ticks_left = ticks;
  current_task->state = ticks == WAIT_FOREVER ? TASK_WAITING : TASK_SLEEPING;
  cpu_request_switch();
  cpu_unlock(state);
  cpu_lock();

  for (link = &mutex->waiters; *link != &self;)
    link = &(*link)->next;
  *link = self.next;
  return self.has_got_it;
}

int mutex_lock(struct mutex *mutex, unsigned ticks) {
  uint32_t state = cpu_lock();
  int has_got_it = !mutex->is_held;
  if (has_got_it) {
    mutex->is_held = 1;
    hook_object_take(mutex);
  } else if (ticks > 0) {
    has_got_it = wait_for_turn(mutex, ticks, state);
  }
  if (!has_got_it)
    hook_object_miss(mutex);
  cpu_unlock(state);
  return has_got_it;
}

void mutex_unlock(struct mutex *mutex) {
  uint32_t state = cpu_lock();
  struct mutex_waiter *next = mutex->waiters;
  while (next && next->task->state == TASK_READY) /* its time has run out */
    next = next->next;
  hook_object_give(mutex);
  mutex->is_held = next != NULL;
  if (next) {
    next->has_got_it = 1;
    next->task->state = TASK_READY;
    hook_object_hand_over(mutex, next->task);
    hook_task_ready(next->task);
    if (next->task->priority > current_task->priority)
      cpu_request_switch();
  }
  cpu_unlock(state);
}
