#include "kernel.h"

int nxsem_post_slow(sem_t *sem) {
  nxsched_add_readytorun(sem->waiter);
  sem->waiter = NULL;
  return OK;
}

int nxsem_tickwait(sem_t *sem, uint32_t ticks) {
  return nxsem_trywait(sem) == OK ? OK : ticks ? nxsem_wait(sem) : -ETIMEDOUT;
}
