/* Which task runs, and the life of a task. */
#include "internal.h"

struct task *current_task;
static struct task idle = {.name = "idle", .entries = 1};
static struct task *tasks = &idle;

int task_create(const char *name, unsigned priority, void (*entry)(void *), void *argument) {
  struct task *task = _mem_alloc(sizeof *task + STACK_BYTES);
  if (!task)
    return 0;
  task->name = name;
  task->priority = priority;
  task->entries = 0;
  task->state = TASK_READY;
  cpu_prepare_stack(task, entry, argument);
  hook_task_create(task);

  uint32_t state = cpu_lock();
  task->next = tasks;
  tasks = task;
  if (current_task && priority > current_task->priority)
    cpu_request_switch();
  cpu_unlock(state);
  return 1;
}

/* The search starts after the current task, so that its equals get their turn. */
struct task *scheduler_choose(void) {
  struct task *task = current_task, *best = NULL;
  do {
    task = task->next ? task->next : tasks;
    if (task->state == TASK_READY && (!best || task->priority > best->priority))
      best = task;
  } while (task != current_task);
  return best;
}

void scheduler_tick(void) {
  for (struct task *task = tasks; task; task = task->next)
    if (task->state == TASK_SLEEPING && --task->ticks_left == 0) {
      task->state = TASK_READY;
      hook_task_timeout(task);
    }
  cpu_request_switch();
}

static void leave_cpu(enum task_state why) {
  current_task->state = why;
  cpu_request_switch();
}

void task_sleep(unsigned ticks) {
  uint32_t state = cpu_lock();
  current_task->ticks_left = ticks;
#if CT_WAITS
  if (ticks > 0)
    hook_task_wait(NULL);
#endif
  leave_cpu(ticks > 0 ? TASK_SLEEPING : TASK_READY);
  cpu_unlock(state);
}

void task_wait_for(const void *object) {
  current_task->waits_for = object;
  hook_task_wait(object);
  leave_cpu(TASK_WAITING);
}

void task_wake_all(const void *object) {
  for (struct task *task = tasks; task; task = task->next)
    if (task->state == TASK_WAITING && task->waits_for == object) {
      task->state = TASK_READY;
      hook_task_ready(task);
      if (task->priority > current_task->priority)
        cpu_request_switch();
    }
}

void task_end(void) { leave_cpu(TASK_ENDED); }

unsigned task_entries(void) { return current_task->entries; }

/* A task cannot free the stack that it stands on, so the idle task does. */
static void delete_ended_tasks(void) {
  for (struct task **link = &tasks; *link;) {
    struct task *task = *link;
    if (task->state != TASK_ENDED) {
      link = &task->next;
      continue;
    }
    *link = task->next;
    hook_task_delete(task);
    _mem_free(task);
  }
}

static void idle_until_tasks_end(void) {
  while (tasks != &idle) {
    uint32_t state = cpu_lock();
    delete_ended_tasks();
    cpu_sleep();
    cpu_unlock(state);
  }
}

void kernel_run(void) {
  current_task = &idle;
  hook_task_create(&idle);
  hook_task_start(&idle);
  cpu_start();
  idle_until_tasks_end();
  cpu_stop();
}
