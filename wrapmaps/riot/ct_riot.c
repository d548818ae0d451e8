/* The RIOT port. The kernel has one hook, the callback of the module sched_cb, so a thread is
   created when it first runs. Its ID is its process ID. */
#include "../common/ct_scheduler.h"
#include "sched.h"
#include "thread.h"

#if CT_WAITS
#pragma message("ct: waits are not recorded: RIOT has no hooks for them")
#endif

#ifndef MODULE_SCHED_CB
#pragma message("ct: threads are not recorded: add sched_cb to USEMODULE")
#else

/* A program that registers a callback of its own calls this from it. */
void ct_riot_switch(kernel_pid_t leaving, kernel_pid_t entering);

static bool ct_has_run[KERNEL_PID_LAST + 1];

static void ct_riot_end(kernel_pid_t pid) {
  ct_has_run[pid] = false;
  ct_scheduler_delete((_ct_tag_t)pid);
}

/* The kernel calls this for the thread that leaves, and again for the one that enters. */
void ct_riot_switch(kernel_pid_t leaving, kernel_pid_t entering) {
  unsigned long state = ct_lock();
  if (entering == KERNEL_PID_UNDEF) {
    if (thread_get_unchecked(leaving)->status == STATUS_ZOMBIE)
      ct_riot_end(leaving);
    ct_scheduler_run(0);
  } else {
    /* Only a thread that has exited goes without a call. */
    if (ct_scheduler.running) {
      ct_riot_end((kernel_pid_t)ct_scheduler.running);
      ct_scheduler_run(0);
    }
    if (!ct_has_run[entering])
      ct_task_create((_ct_tag_t)entering, thread_getname(entering));
    ct_has_run[entering] = true;
    ct_scheduler_run((_ct_tag_t)entering);
  }
  ct_unlock(state);
}

/* Constructors run before the first thread does. */
__attribute__((constructor)) static void ct_riot_start(void) { sched_register_cb(ct_riot_switch); }

/* That module takes the one callback for itself, so this takes it back and serves both. */
#ifdef MODULE_SCHEDSTATISTICS
#include "auto_init_priorities.h"
#include "auto_init_utils.h"

void sched_statistics_cb(kernel_pid_t leaving, kernel_pid_t entering);

static void ct_riot_switch_both(kernel_pid_t leaving, kernel_pid_t entering) {
  sched_statistics_cb(leaving, entering);
  ct_riot_switch(leaving, entering);
}

static void ct_riot_share(void) { sched_register_cb(ct_riot_switch_both); }
AUTO_INIT(ct_riot_share, AUTO_INIT_PRIORITY_AFTER(AUTO_INIT_PRIO_MOD_SCHEDSTATISTICS));
#endif

#endif
