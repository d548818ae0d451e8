#include <zephyr/kernel.h>

struct kernel _kernel;

void *k_malloc(size_t size) {
  static char heap[64];
  return size <= sizeof heap ? heap : NULL;
}

uint32_t k_cycle_get_32(void) {
  static uint32_t cycles;
  return cycles += 10;
}

const char *k_thread_name_get(struct k_thread *thread) { return thread->name; }

void kernel_create(struct k_thread *thread) {
  thread->name = "";
  sys_trace_thread_create_user(thread);
}

void kernel_name(struct k_thread *thread, const char *name) {
  thread->name = name;
  sys_trace_thread_name_set_user(thread);
}

void kernel_switch(struct k_thread *thread) {
  sys_trace_isr_enter_user(ISR_ARGUMENT);
  sys_trace_isr_exit_user(ISR_ARGUMENT);
  _kernel.cpus[0].current = thread;
  sys_trace_thread_switched_in_user();
}

void kernel_abort(struct k_thread *thread) { sys_port_trace_k_thread_sched_abort(thread); }
