/* As much of RIOT as the port meets. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdbool.h>

typedef short kernel_pid_t;
#define KERNEL_PID_UNDEF 0
#define KERNEL_PID_LAST 3

typedef struct {
  enum { STATUS_RUNNING, STATUS_ZOMBIE } status;
  const char *name;
} thread_t;

thread_t *thread_get_unchecked(kernel_pid_t pid);
const char *thread_getname(kernel_pid_t pid);
void sched_register_cb(void (*callback)(kernel_pid_t, kernel_pid_t));

#endif
