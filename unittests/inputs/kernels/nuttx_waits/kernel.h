/* As much of NuttX as the port meets with --waits. */
#ifndef KERNEL_H
#define KERNEL_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define CONFIG_SCHED_INSTRUMENTATION_SWITCH
#define CONFIG_SCHED_INSTRUMENTATION_IRQHANDLER
#define CONFIG_PRIORITY_INHERITANCE
#define CONFIG_STACK_COLORATION
#define CONFIG_LTO_NONE

enum { OK, SCHED_PRIORITY_MIN = 1, SCHED_PRIORITY_MAX = 255, TCB_FLAG_EXIT_PROCESSING = 1 };
enum { TSTATE_TASK_RUNNING, TSTATE_TASK_INACTIVE, TSTATE_WAIT_SEM, TSTATE_WAIT_SIG };
#define FIRST_BLOCKED_STATE TSTATE_TASK_INACTIVE

typedef int irqstate_t;
#define up_irq_save() 0
#define up_irq_restore(state) (void)(state)
#define enter_critical_section() 0
#define leave_critical_section(state) (void)(state)

struct mm_heap_s;
struct tcb_s {
  int pid, sched_priority, task_state, flags, errcode;
  const char *name;
  void *waitobj, *stack_base_ptr;
  size_t adj_stack_size;
};
#define get_task_name(task) ((task)->name)

typedef struct {
  int count, is_mutex;
  struct tcb_s *waiter;
} sem_t;
#define NXSEM_IS_MUTEX(sem) ((sem)->is_mutex)
#define NXSEM_COUNT(sem) (&(sem)->count)
#define NXSEM_MHOLDER(sem) (&(sem)->count)
#define NXSEM_MBLOCKING_BIT 0x80000000U
#define NXSEM_MRESET 0x7fffffffU
#define SEM_WAITLIST(sem) (&(sem)->waiter)
#define atomic_read(count) (*(count))
#define dq_peek(list) (*(list))
#define dq_empty(list) (!*(list))

struct inode {
  char i_name[8];
};
struct mqueue_inode_s {
  struct inode *inode;
  int16_t maxmsgs, nmsgs;
};

void sched_note_start(struct tcb_s *task);
void sched_note_resume(struct tcb_s *task);
void nxsched_remove_self(struct tcb_s *task);
bool nxsched_add_readytorun(struct tcb_s *task);
int nxsched_set_priority(struct tcb_s *task, int priority);
int nxsem_wait(sem_t *sem);
int nxsem_trywait(sem_t *sem);
int nxsem_tickwait(sem_t *sem, uint32_t ticks);
int nxsem_post(sem_t *sem);
int nxsem_post_slow(sem_t *sem);
int nxsem_destroy(sem_t *sem);
void nxmq_notify_send(struct mqueue_inode_s *queue);
void nxmq_notify_receive(struct mqueue_inode_s *queue);

/* The test's own: the running task blocks, and this is what others do until it runs again. */
int block(sem_t *sem);

#endif
