/* With -DDRAINS, both harts send the events as they go. */
#include "kernel.h"
#include <board.h>
#include <ct.h>
#include <ct_hooks.h>

#define STACK_WORDS 512
#define MUTEX ((_ct_tag_t) & holder)
#define ID(task) ((_ct_tag_t)(task))

struct registers {
  unsigned long ra, sp, saved[12];
};

static struct task {
  struct registers registers;
  enum { READY, RUNNING, WAITING, ENDED } state;
  unsigned hart;
  uint32_t seed;
  unsigned long stack[STACK_WORDS] __attribute__((aligned(16)));
} tasks[TASKS], *running[HARTS], *holder;

static struct registers schedulers[HARTS];
static void (*task_work)(unsigned);
static unsigned ended;
static int locked;

void swap(struct registers *from, const struct registers *to);
__asm__(".text\n"
        "swap:\n"
        "  .set at, 0\n"
        "  .irp r, ra, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11\n"
        "  sw \\r, at(a0)\n"
        "  lw \\r, at(a1)\n"
        "  .set at, at + 4\n"
        "  .endr\n"
        "  ret");

unsigned this_hart(void) { return board_hart(); }

/* It is held across each swap. */
static void lock(void) {
  while (__atomic_exchange_n(&locked, 1, __ATOMIC_ACQUIRE)) {
  }
}

static void unlock(void) { __atomic_store_n(&locked, 0, __ATOMIC_RELEASE); }

static void leave(struct task *task) { swap(&task->registers, &schedulers[this_hart()]); }

void yield(int move) {
  struct task *task;
  lock();
  task = running[this_hart()];
  task->seed = task->seed * 1664525 + 1013904223;
  task->hart = move ? !task->hart : task->seed >> 31;
  task->state = READY;
  leave(task);
  unlock();
}

void take_mutex(void) {
  struct task *task;
  lock();
  task = running[this_hart()];
  while (holder) {
    ct_task_wait(MUTEX);
    task->state = WAITING;
    leave(task);
  }
  holder = task;
  ct_object_take(MUTEX);
  unlock();
}

void give_mutex(void) {
  struct task *task;
  lock();
  ct_object_give(MUTEX);
  holder = 0;
  for (task = tasks; task < tasks + TASKS; task++)
    if (task->state == WAITING) {
      ct_task_ready(ID(task));
      task->state = READY;
      board_wake_hart(task->hart);
    }
  unlock();
}

/* The block that was freed last is given out first, often to the other hart. */
static union block {
  union block *next;
  char bytes[16];
} blocks[2 * TASKS], *free_blocks;

void *malloc(size_t size) {
  union block *block;
  (void)size;
  lock();
  block = free_blocks;
  free_blocks = block->next;
  unlock();
  return block;
}

void free(void *block) {
  lock();
  ((union block *)block)->next = free_blocks;
  free_blocks = block;
  unlock();
}

static void begin_task(void) {
  struct task *task = running[this_hart()];
  unlock();
  task_work((unsigned)(task - tasks));
  lock();
  task->state = ENDED;
  leave(task);
}

static struct task *next_task(unsigned hart) {
  static unsigned last[HARTS];
  unsigned tries;
  for (tries = 0; tries < TASKS; tries++) {
    struct task *task = &tasks[++last[hart] % TASKS];
    if (task->state == READY && task->hart == hart)
      return task;
  }
  return 0;
}

static void schedule(void) {
  const unsigned hart = this_hart();
  unsigned turns = 0;
  for (lock(); ended < TASKS; lock()) {
    struct task *task = running[hart] = next_task(hart);
    if (task) {
      task->state = RUNNING;
      ct_task_enter(ID(task));
      swap(&schedulers[hart], &task->registers);
      ct_task_exit(ID(task));
      ended += task->state == ENDED;
    }
    unlock();
    if (task)
      board_wake_hart(!hart);
    else
      board_sleep();
#ifdef DRAINS
    /* A drain may leave it to the other hart. A dump does not, so the ring cannot fill up. */
    if (++turns % 16)
      ct_drain(board_sink, 0);
    else
      ct_dump(board_sink, 0);
#endif
  }
  unlock();
  (void)turns;
}

static volatile int second_is_done;

static void second_hart(void) {
  schedule();
  second_is_done = 1;
  board_wake_hart(0);
}

void run_tasks(void (*work)(unsigned task)) {
  static unsigned long second_stack[STACK_WORDS] __attribute__((aligned(16)));
  static char name[] = "task 0";
  unsigned at;
  task_work = work;
  for (at = 0; at < 2 * TASKS; at++)
    free(&blocks[at]);
  ct_object_create(MUTEX, CT_MUTEX, "counter");
  for (at = 0; at < TASKS; at++, name[5]++) {
    struct task *task = &tasks[at];
    task->registers.ra = (unsigned long)begin_task;
    task->registers.sp = (unsigned long)(task->stack + STACK_WORDS);
    task->hart = at % HARTS;
    task->seed = SEED * TASKS + at;
    ct_task_create(ID(task), name);
    ct_task_stack(ID(task), task->stack, sizeof task->stack, 0);
  }
  board_start_hart(1, second_hart, second_stack + STACK_WORDS);
  schedule();
  while (!second_is_done)
    board_sleep();
}
