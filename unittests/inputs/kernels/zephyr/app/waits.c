#include <zephyr/kernel.h>

int kernel_start(void);

static uint32_t stack[4] = {0xaaaaaaaa, 0xaaaaaaaa, 0xaaaaaaaa, 0};
static struct k_thread low = {{9, 0}, {(uintptr_t)stack, sizeof stack}, 0};
static struct k_thread high = {{2, 0}, {(uintptr_t)stack, sizeof stack}, 0};
static struct k_msgq samples = {.max_msgs = 1};
static struct k_queue jobs;

/* As K_MUTEX_DEFINE and the linker script would list it. */
extern struct k_mutex bus;
__asm__(".pushsection .data\n"
        ".balign 4\n"
        ".globl _k_mutex_list_start, _k_mutex_list_end\n"
        ".type bus, %object\n"
        ".size bus, 12\n"
        "_k_mutex_list_start: bus: .space 12\n"
        "_k_mutex_list_end:\n"
        ".popsection");

int main(void) {
  static struct k_condvar changed;
  kernel_start();
  sys_port_trace_k_msgq_init(&samples);
  sys_port_trace_k_queue_init(&jobs);
  sys_port_trace_k_condvar_init(&changed, 0);
  kernel_create(&low);
  kernel_name(&low, "low");
  kernel_create(&high);
  kernel_name(&high, "high");

  kernel_switch(&low);
  k_mutex_lock(&bus, 1);
  k_mutex_lock(&bus, 1);
  kernel_switch(&high);
  k_queue_get(&jobs, K_NO_WAIT);
  k_mutex_lock(&bus, 1); /* waits */
  kernel_switch(&low);
  k_mutex_unlock(&bus);
  k_mutex_unlock(&bus);
  kernel_switch(&high);
  k_mutex_lock(&bus, 1);

  k_msgq_put(&samples, 1);
  k_msgq_put(&samples, 1);
  kernel_switch(&low);
  k_msgq_get(&samples, 1);
  k_queue_get(&jobs, 1);
  kernel_switch(&high);
  k_queue_append(&jobs);

  kernel_pend(&changed.wait_q);
  kernel_switch(&low);
  kernel_time_out(&high);
  k_poll(K_NO_WAIT);
  k_poll(1);
  kernel_switch(&high);
  high.base.thread_state = _THREAD_SLEEPING;
  kernel_time_out(&low);
  kernel_switch(&low);
  low.base.thread_state = _THREAD_SUSPENDED;
  kernel_time_out(&high);
  kernel_switch(&high);
  return 0;
}
