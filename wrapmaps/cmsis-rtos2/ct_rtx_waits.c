/* RTX5's objects, waits and stacks; part of ct_cmsis_rtos2.c. */
#include "rtx_os.h"

/* The parameters are the kernel's choice. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define CT_ID(pointer) ((_ct_tag_t)(pointer))
#define CT_HOOK(name, parameters)                                                                  \
  void EvrRtx##name parameters;                                                                    \
  void EvrRtx##name parameters
#define CT_SVC 11

/* What the next EvrRtxThreadBlocked is about, if it is no sleep. */
static const void *ct_awaited;
static int ct_awaits_room;

/* RTX wakes a waiter, and then reports its take or give as it would the caller's. */
static const osRtxThread_t *ct_served;
static unsigned ct_served_in;

static void ct_waits_create(const osRtxThread_t *thread) {
  /* The lowest word is a guard, which RTX counts as unused. */
  ct_task_stack(CT_ID(thread), (const uint32_t *)thread->stack_mem + 1, thread->stack_size - 4,
                osRtxConfig.flags & osRtxConfigStackWatermark ? osRtxStackFillPattern
                                                              : CT_NOT_PAINTED);
  ct_task_priority(CT_ID(thread), (unsigned)thread->priority);
  ct_object_create(CT_ID(thread), CT_NOTIFICATION, thread->name);
  ct_task_ready(CT_ID(thread));
}

static void ct_waits_delete(const void *thread) {
  ct_task_stack_end(CT_ID(thread));
  ct_object_delete(CT_ID(thread));
}

/* While the kernel is locked, no thread blocks. */
static void ct_await(const void *object, int room) {
  if (osRtxInfo.kernel.state == osRtxKernelRunning) {
    ct_awaited = object;
    ct_awaits_room = room;
  }
}

static void ct_use(const void *object, void (*own)(_ct_tag_t),
                   void (*for_waiter)(_ct_tag_t, _ct_tag_t)) {
  if (ct_served && ct_served_in == CT_ISR_NUMBER()) {
    for_waiter(CT_ID(object), CT_ID(ct_served));
    ct_served = 0;
  } else {
    own(CT_ID(object));
  }
}
#define ct_take(object) ct_use(object, ct_object_take, ct_object_take_for)
#define ct_give(object) ct_use(object, ct_object_give, ct_object_give_for)

static void ct_follow_priority(const osRtxThread_t *thread) {
  ct_task_inherit(CT_ID(thread), (unsigned)thread->priority);
}

CT_HOOK(ThreadBlocked, (osThreadId_t thread, uint32_t timeout)) {
  (ct_awaits_room ? ct_task_wait_for_room : ct_task_wait)(CT_ID(ct_awaited));
  ct_awaited = 0;
  ct_awaits_room = 0;
}

CT_HOOK(ThreadUnblocked, (osThreadId_t id, uint32_t result)) {
  const osRtxThread_t *thread = id;
  const unsigned exception = CT_ISR_NUMBER(), state = thread->state;
  if (result == (uint32_t)osErrorTimeout || state == osRtxThreadWaitingDelay) {
    ct_task_timeout(CT_ID(thread));
    ct_task_ready(CT_ID(thread));
    return;
  }
  /* PendSV finishes what a handler began. The thread that it interrupts has woken nobody. */
  if (exception > CT_SVC)
    ct_scheduler_isr_enter(exception);
  ct_task_ready(CT_ID(thread));
  if (exception > CT_SVC)
    ct_scheduler_isr_exit(exception);
  if (state == osRtxThreadWaitingMutex)
    ct_follow_priority(osRtxInfo.thread.run.curr);
  if (result == osOK &&
      (state == osRtxThreadWaitingMutex || state == osRtxThreadWaitingSemaphore ||
       state == osRtxThreadWaitingMessageGet || state == osRtxThreadWaitingMessagePut)) {
    ct_served_in = exception;
    ct_served = thread;
  }
}

CT_HOOK(ThreadSuspended, (osThreadId_t thread)) { ct_task_suspend(CT_ID(thread)); }
CT_HOOK(ThreadResumed, (osThreadId_t thread)) { ct_task_ready(CT_ID(thread)); }

CT_HOOK(ThreadPriorityUpdated, (osThreadId_t thread, osPriority_t priority)) {
  ct_task_priority(CT_ID(thread), (unsigned)priority);
  ct_follow_priority(thread);
}

CT_HOOK(ThreadFlagsWaitPending, (uint32_t flags, uint32_t options, uint32_t timeout)) {
  ct_await(osRtxInfo.thread.run.curr, 0);
}

CT_HOOK(MutexCreated, (osMutexId_t mutex, const char *name)) {
  ct_object_create(CT_ID(mutex), CT_MUTEX, name);
}
CT_HOOK(MutexDestroyed, (osMutexId_t mutex)) { ct_object_delete(CT_ID(mutex)); }
CT_HOOK(MutexAcquired, (osMutexId_t mutex, uint32_t depth)) { ct_take(mutex); }
CT_HOOK(MutexNotAcquired, (osMutexId_t mutex)) { ct_object_miss(CT_ID(mutex)); }

CT_HOOK(MutexAcquirePending, (osMutexId_t id, uint32_t timeout)) {
  const osRtxMutex_t *mutex = id;
  ct_await(mutex, 0);
  if (mutex->attr & osMutexPrioInherit)
    ct_follow_priority(mutex->owner_thread);
}

CT_HOOK(MutexAcquireTimeout, (osMutexId_t id)) {
  const osRtxMutex_t *mutex = id;
  if (mutex->attr & osMutexPrioInherit)
    ct_follow_priority(mutex->owner_thread);
}

/* A robust mutex is released when its owner is terminated. */
CT_HOOK(MutexReleased, (osMutexId_t id, uint32_t depth)) {
  const osRtxMutex_t *mutex = id;
  if (mutex->owner_thread == osRtxInfo.thread.run.curr)
    ct_object_give(CT_ID(mutex));
  else
    ct_object_give_for(CT_ID(mutex), CT_ID(mutex->owner_thread));
}

CT_HOOK(SemaphoreCreated, (osSemaphoreId_t id, const char *name)) {
  const osRtxSemaphore_t *semaphore = id;
  ct_object_create(CT_ID(id), CT_SEMAPHORE, name);
  ct_object_level(CT_ID(id), semaphore->tokens, semaphore->max_tokens);
}
CT_HOOK(SemaphoreDestroyed, (osSemaphoreId_t id)) { ct_object_delete(CT_ID(id)); }
CT_HOOK(SemaphoreAcquirePending, (osSemaphoreId_t id, uint32_t timeout)) { ct_await(id, 0); }
CT_HOOK(SemaphoreAcquired, (osSemaphoreId_t id, uint32_t tokens)) { ct_take(id); }
CT_HOOK(SemaphoreNotAcquired, (osSemaphoreId_t id)) { ct_object_miss(CT_ID(id)); }
CT_HOOK(SemaphoreReleased, (osSemaphoreId_t id, uint32_t tokens)) { ct_object_give(CT_ID(id)); }

CT_HOOK(MessageQueueCreated, (osMessageQueueId_t id, const char *name)) {
  const osRtxMessageQueue_t *queue = id;
  ct_object_create(CT_ID(id), CT_QUEUE, name);
  ct_object_level(CT_ID(id), 0, queue->mp_info.max_blocks);
}
CT_HOOK(MessageQueueDestroyed, (osMessageQueueId_t id)) { ct_object_delete(CT_ID(id)); }
CT_HOOK(MessageQueueInserted, (osMessageQueueId_t id, const void *message)) { ct_give(id); }
CT_HOOK(MessageQueueRetrieved, (osMessageQueueId_t id, void *message)) { ct_take(id); }
CT_HOOK(MessageQueueNotInserted, (osMessageQueueId_t id, const void *message)) {
  ct_object_miss(CT_ID(id));
}
CT_HOOK(MessageQueueNotRetrieved, (osMessageQueueId_t id, void *message)) {
  ct_object_miss(CT_ID(id));
}
CT_HOOK(MessageQueueGetPending, (osMessageQueueId_t id, void *message, uint32_t timeout)) {
  ct_await(id, 0);
}
CT_HOOK(MessageQueuePutPending, (osMessageQueueId_t id, const void *message, uint32_t timeout)) {
  ct_await(id, 1);
}

CT_HOOK(EventFlagsCreated, (osEventFlagsId_t id, const char *name)) {
  ct_object_create(CT_ID(id), CT_EVENT_FLAGS, name);
}
CT_HOOK(EventFlagsDestroyed, (osEventFlagsId_t id)) { ct_object_delete(CT_ID(id)); }
CT_HOOK(EventFlagsWaitPending,
        (osEventFlagsId_t id, uint32_t flags, uint32_t options, uint32_t timeout)) {
  ct_await(id, 0);
}

CT_HOOK(MemoryPoolCreated, (osMemoryPoolId_t id, const char *name)) {
  ct_object_create(CT_ID(id), CT_POOL, name);
}
CT_HOOK(MemoryPoolDestroyed, (osMemoryPoolId_t id)) { ct_object_delete(CT_ID(id)); }
CT_HOOK(MemoryPoolAllocPending, (osMemoryPoolId_t id, uint32_t timeout)) { ct_await(id, 0); }
