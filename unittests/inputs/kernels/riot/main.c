#include "kernel.h"

static thread_t threads[KERNEL_PID_LAST + 1];
static void (*hook)(kernel_pid_t, kernel_pid_t);

thread_t *thread_get_unchecked(kernel_pid_t pid) { return &threads[pid]; }
const char *thread_getname(kernel_pid_t pid) { return threads[pid].name; }
void sched_register_cb(void (*callback)(kernel_pid_t, kernel_pid_t)) { hook = callback; }

static void leave(kernel_pid_t pid) { hook(pid, KERNEL_PID_UNDEF); }
static void enter(kernel_pid_t pid) { hook(KERNEL_PID_UNDEF, pid); }

int main(void) {
  threads[1].name = "main";
  enter(1);
  threads[2].name = "exits";
  leave(1), enter(2);
  enter(1);
  threads[2].name = "zombie";
  leave(1), enter(2);
  threads[2].status = STATUS_ZOMBIE;
  leave(2), enter(1);
  leave(1), enter(1); /* with a sleep between */
  return 0;
}
