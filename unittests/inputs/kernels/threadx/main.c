/* Passes the kernel's trace points in the order, and with the state, that its services do. */
#include "tx_api.h"
#include "tx_trace.h"
#include <string.h>

#define TRACE(event, a, b, c) TX_TRACE_IN_LINE_INSERT(TX_TRACE_##event, a, b, c, 0, 0)

TX_THREAD *_tx_thread_current_ptr;
UINT _tx_thread_preempt_disable, *_tx_timer_expired_timer_ptr;

static ULONG stacks[2][16];
static TX_THREAD low, high;
static TX_MUTEX bus = {.tx_mutex_name = "bus", .tx_mutex_id = 1, .tx_mutex_inherit = 1};
static TX_SEMAPHORE bell = {.tx_semaphore_name = "bell"};
static TX_QUEUE jobs = {.tx_queue_name = "jobs", .tx_queue_capacity = 1, .tx_queue_enqueued = 1};

static void resume(TX_THREAD *thread, UINT from, UINT status) {
  thread->tx_thread_state = from;
  thread->tx_thread_suspend_status = status;
  TRACE(THREAD_RESUME, thread, 0, 0)
  thread->tx_thread_state = TX_READY;
}

static void create(TX_THREAD *thread, const char *name, UINT priority, ULONG *stack) {
  thread->tx_thread_name = name;
  thread->tx_thread_priority = priority;
  thread->tx_thread_stack_start = memset(stack, 0xef, sizeof *stacks);
  thread->tx_thread_stack_size = sizeof *stacks;
  TX_THREAD_CREATE_INTERNAL_EXTENSION(thread)
  TRACE(THREAD_CREATE, thread, 0, 0)
  resume(thread, TX_SUSPENDED, TX_SUCCESS);
}

static void run(TX_THREAD *thread) {
  _tx_thread_current_ptr = thread;
  _tx_execution_thread_enter();
}

UINT _txe_mutex_get(TX_MUTEX *mutex, ULONG wait);
UINT _txe_mutex_get(TX_MUTEX *mutex, ULONG wait) {
  TRACE(MUTEX_GET, mutex, wait, 0)
  (void)mutex;
  return (UINT)wait;
}

/* It does not tell the kernel that it runs. */
void SysTick_Handler(void);
void SysTick_Handler(void) { TRACE(SEMAPHORE_PUT, &bell, 0, 0) }

int main(void) {
  TRACE(MUTEX_CREATE, &bus, 0, 0)
  TRACE(SEMAPHORE_CREATE, &bell, 0, 0)
  TRACE(QUEUE_CREATE, &jobs, 0, 0)
  TRACE(TIME_GET, not_declared, 0, 0)
  (void)bell, (void)jobs;
  create(&low, "low", 20, stacks[0]);
  create(&high, "high", 5, stacks[1]);
  stacks[0][13] = 0;

  run(&low);
  _txe_mutex_get(&bus, 9);
  bus.tx_mutex_owner = &low, bus.tx_mutex_ownership_count = 1;
  run(&high);
  _txe_mutex_get(&bus, TX_NO_WAIT);
  _txe_mutex_get(&bus, 9); /* waits */
  high.tx_thread_suspend_control_block = &bus;
  low.tx_thread_priority = 5;
  resume(&low, TX_PRIORITY_CHANGE, TX_SUCCESS);
  run(&low);
  TRACE(MUTEX_PUT, &bus, 0, 0)
  resume(&high, TX_MUTEX_SUSP, TX_SUCCESS);

  run(&high);
  TRACE(SEMAPHORE_GET, &bell, 9, 0)
  run(&low);
  _tx_timer_expired_timer_ptr = &high.tx_thread_timer;
  resume(&high, TX_SEMAPHORE_SUSP, TX_NO_INSTANCE);
  _tx_timer_expired_timer_ptr = 0;

  jobs.tx_queue_available_storage = 1;
  TRACE(QUEUE_SEND, &jobs, 0, 9)
  jobs.tx_queue_available_storage = 0;
  TRACE(QUEUE_SEND, &jobs, 0, 9)
  jobs.tx_queue_suspension_list = &low, jobs.tx_queue_suspended_count = 1;
  run(&high);
  TRACE(QUEUE_RECEIVE, &jobs, 0, 9)
  low.tx_thread_delayed_suspend = 1;
  resume(&low, TX_QUEUE_SUSP, TX_SUCCESS);

#if CT_WAITS
  *(volatile ULONG *)0xe000ed04 = 1UL << 26; /* SysTick is pending */
  __asm__ volatile("dsb\nisb" ::: "memory");

  bus.tx_mutex_owner = &high;
  TRACE(MUTEX_DELETE, &bus, 0, 0)
  bus.tx_mutex_id = TX_CLEAR_ID;
  TRACE(MUTEX_PUT, &bus, 0, 0)

#ifdef TX_THREAD_RESET_PORT_COMPLETION
  TX_THREAD_RESET_PORT_COMPLETION(&low)
#endif
  memset(stacks[0], 0xef, sizeof *stacks);
  TRACE(THREAD_RESET, &low, 0, 0)
#endif
  return 0;
}
