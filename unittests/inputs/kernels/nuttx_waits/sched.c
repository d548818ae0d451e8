/* The linker wraps only calls from one file to another, so the kernel is in several. */
#include "kernel.h"

void nxsched_remove_self(struct tcb_s *task) { (void)task; }

bool nxsched_add_readytorun(struct tcb_s *task) {
  task->task_state = TSTATE_TASK_RUNNING;
  return true;
}

int nxsched_set_priority(struct tcb_s *task, int priority) {
  task->sched_priority = priority;
  return OK;
}

void nxmq_notify_send(struct mqueue_inode_s *queue) { (void)queue; }
void nxmq_notify_receive(struct mqueue_inode_s *queue) { (void)queue; }

int nxsem_trywait(sem_t *sem) { return sem->count > 0 ? sem->count--, OK : -EAGAIN; }
int nxsem_wait(sem_t *sem) { return sem->count > 0 ? sem->count--, OK : block(sem); }
int nxsem_post(sem_t *sem) { return sem->waiter ? nxsem_post_slow(sem) : (sem->count++, OK); }
int nxsem_destroy(sem_t *sem) { return sem->count = OK; }
