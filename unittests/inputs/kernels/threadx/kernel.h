/* As much of ThreadX as the port meets. */
#ifndef KERNEL_H
#define KERNEL_H

typedef void VOID;
typedef unsigned char UCHAR;
typedef unsigned UINT;
typedef unsigned long ULONG;

#define TX_MAX_PRIORITIES 32
#define TX_CLEAR_ID 0
enum { TX_NO_WAIT, TX_OR = 0, TX_AND = 2 };
enum { TX_SUCCESS, TX_POOL_ERROR = 2, TX_NO_INSTANCE = 13, TX_WAIT_ABORTED = 26 };
enum { TX_READY, TX_COMPLETED, TX_TERMINATED, TX_SUSPENDED, TX_SLEEP, TX_QUEUE_SUSP };
enum { TX_SEMAPHORE_SUSP = 6, TX_EVENT_FLAG, TX_BLOCK_MEMORY, TX_TCP_IP = 12, TX_MUTEX_SUSP };
enum { TX_PRIORITY_CHANGE = 14 };

typedef struct {
  const char *tx_thread_name;
  UINT tx_thread_priority, tx_thread_inherit_priority, tx_thread_state, tx_thread_timer;
  UINT tx_thread_suspending, tx_thread_delayed_suspend, tx_thread_suspend_status;
  void *tx_thread_stack_start, *tx_thread_suspend_control_block;
  ULONG tx_thread_stack_size;
} TX_THREAD;

typedef struct {
  const char *tx_mutex_name;
  ULONG tx_mutex_id;
  UINT tx_mutex_inherit, tx_mutex_ownership_count;
  TX_THREAD *tx_mutex_owner;
} TX_MUTEX;

typedef struct {
  const char *tx_semaphore_name;
  ULONG tx_semaphore_count, tx_semaphore_suspended_count;
  TX_THREAD *tx_semaphore_suspension_list;
} TX_SEMAPHORE;

typedef struct {
  const char *tx_queue_name;
  UINT tx_queue_capacity, tx_queue_available_storage, tx_queue_enqueued, tx_queue_suspended_count;
  TX_THREAD *tx_queue_suspension_list;
} TX_QUEUE;

typedef struct {
  ULONG tx_event_flags_group_current, tx_event_flags_group_delayed_clear;
} TX_EVENT_FLAGS_GROUP;

typedef struct TX_BYTE_POOL TX_BYTE_POOL;
typedef struct {
  UINT tx_block_pool_block_size;
} TX_BLOCK_POOL;

extern TX_THREAD *_tx_thread_current_ptr;
extern UINT _tx_thread_preempt_disable, *_tx_timer_expired_timer_ptr;
void _tx_execution_thread_enter(void);

#endif
