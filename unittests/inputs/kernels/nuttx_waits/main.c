#include "kernel.h"

static uint32_t stack[] = {0xdeadbeef, 0xdeadbeef, 0xdeadbeef, 0};
static struct tcb_s low = {.pid = 1, .name = "low", .sched_priority = 10};
static struct tcb_s high = {.pid = 2, .name = "high", .sched_priority = 20};
static sem_t bus = {.count = 1, .is_mutex = true}, bell;
static struct inode node = {"jobs"};
static struct mqueue_inode_s jobs = {.inode = &node, .maxmsgs = 1};

int block(sem_t *sem) {
  if (sem == &bus)
    nxsched_set_priority(&low, high.sched_priority);
  high.waitobj = sem;
  nxsched_remove_self(&high);
  high.task_state = TSTATE_WAIT_SEM;
  sem->waiter = &high;
  sched_note_resume(&low);
  if (sem == &bus) {
    nxsem_post(sem);
  } else {
    high.errcode = ETIMEDOUT;
    nxsched_add_readytorun(&high);
  }
  sched_note_resume(&high);
  return -high.errcode;
}

int main(void) {
  low.stack_base_ptr = stack, low.adj_stack_size = sizeof stack;
  sched_note_start(&low);
  sched_note_start(&high);
  sched_note_resume(&low);
  nxsem_wait(&bus);
  sched_note_resume(&high);
  nxsem_trywait(&bus);
  nxsem_wait(&bus);
  nxsem_tickwait(&bell, 5);
  nxsem_destroy(&bell);

  /* A task that polls takes the message before the sender has told of it. */
  nxmq_notify_receive(&jobs);
  nxmq_notify_send(&jobs);
  jobs.nmsgs = 1;
  nxmq_notify_send(&jobs);
  high.waitobj = &jobs;
  nxsched_remove_self(&high);
  return 0;
}
