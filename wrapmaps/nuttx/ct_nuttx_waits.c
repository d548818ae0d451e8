/* The waits, priorities and stacks of NuttX's tasks; part of ct_nuttx.c. */
#include "ct_nuttx_objects.c"

/* The kernel keeps its STACK_COLOR in a private header. */
#ifndef CONFIG_STACK_COLORATION
#define CT_NUTTX_PAINT CT_NOT_PAINTED
#elif defined(CONFIG_ARCH_ARM64)
#define CT_NUTTX_PAINT 0xdeaddeadUL
#else
#define CT_NUTTX_PAINT 0xdeadbeefUL
#endif

/* waits.opt defines this, so that a link without it fails with advice. */
extern const char ct_add_wrapmaps_nuttx_waits_opt_to_the_link[];

static void ct_waits_start(const struct tcb_s *task) {
  __asm__ volatile("" : : "r"(ct_add_wrapmaps_nuttx_waits_opt_to_the_link));
  ct_task_priority(CT_ID(task), task->sched_priority);
  ct_task_stack(CT_ID(task), task->stack_base_ptr, task->adj_stack_size, CT_NUTTX_PAINT);
}

static void ct_waits_stop(const struct tcb_s *task) { ct_task_stack_end(CT_ID(task)); }

static void ct_waits_switch(void) { ct_core.has_switched = true; }

/* The running task leaves the ready list: to wait, or for good. */
CT_WRAP(void, nxsched_remove_self, (struct tcb_s * task)) {
  const void *object = task->waitobj;
  if (object && ct_is_full_queue(object))
    ct_task_wait_for_room(CT_ID(object));
  else if (object || !(task->flags & TCB_FLAG_EXIT_PROCESSING))
    ct_task_wait(CT_ID(object));
  __real_nxsched_remove_self(task);
}

/* A task that was not blocked only changes its place in the list. */
CT_WRAP(bool, nxsched_add_readytorun, (struct tcb_s * task)) {
  if (task->task_state >= FIRST_BLOCKED_STATE) {
    if (task->task_state != TSTATE_WAIT_SIG && task->errcode == ETIMEDOUT)
      ct_task_timeout(CT_ID(task));
    ct_task_ready(CT_ID(task));
  }
  return __real_nxsched_add_readytorun(task);
}

/* A task starts, or goes on after SIGSTOP. */
CT_WRAP(void, nxsched_remove_blocked, (struct tcb_s * task)) {
  bool will_run = task->task_state == TSTATE_TASK_INACTIVE;
#ifdef CONFIG_SIG_SIGSTOP_ACTION
  will_run |= task->task_state == TSTATE_TASK_STOPPED;
#endif
  if (will_run)
    ct_task_ready(CT_ID(task));
  __real_nxsched_remove_blocked(task);
}

#ifdef CONFIG_SIG_SIGSTOP_ACTION
CT_WRAP(void, nxsched_suspend, (struct tcb_s * task)) {
  irqstate_t state = enter_critical_section();
  ct_task_suspend(CT_ID(task));
  __real_nxsched_suspend(task);
  /* A pending SIGCONT keeps it from stopping. */
  if (task->task_state < FIRST_BLOCKED_STATE && CT_ID(task) != ct_scheduler.running)
    ct_task_ready(CT_ID(task));
  leave_critical_section(state);
}
#endif

static bool ct_is_priority(int priority) {
  return priority >= SCHED_PRIORITY_MIN && priority <= SCHED_PRIORITY_MAX;
}

#ifdef CONFIG_PRIORITY_INHERITANCE
#define ct_send_running_priority ct_task_inherit

CT_WRAP(int, nxsched_reprioritize, (struct tcb_s * task, int priority)) {
  if (ct_is_priority(priority))
    ct_task_priority(CT_ID(task), (unsigned)priority);
  return __real_nxsched_reprioritize(task, priority);
}
#else
#define ct_send_running_priority ct_task_priority
#endif

CT_WRAP(int, nxsched_set_priority, (struct tcb_s * task, int priority)) {
  if (ct_is_priority(priority) && priority != task->sched_priority)
    ct_send_running_priority(CT_ID(task), (unsigned)priority);
  return __real_nxsched_set_priority(task, priority);
}
