#include "FreeRTOS.h"
#include "list.h"

#define queueQUEUE_IS_MUTEX NULL
enum { pdPASS = 1, taskWAITING_NOTIFICATION = 1, taskNOTIFICATION_RECEIVED };

struct task *pxCurrentTCB;

uint32_t *pxPortInitialiseStack(uint32_t *pxTopOfStack, uint32_t frame) {
  *pxTopOfStack = frame;
  return pxTopOfStack;
}

static void make_ready(struct task *task) { traceMOVED_TASK_TO_READY_STATE(task); }

void create(struct task *pxNewTCB, uint32_t *stack, unsigned depth) {
  uint32_t *pxTopOfStack = (uint32_t *)((uintptr_t)(stack + depth - 1) & -portBYTE_ALIGNMENT);
  while (tskSET_NEW_STACKS_TO_KNOWN_VALUE && depth)
    stack[--depth] = 0xa5a5a5a5;
  pxNewTCB->pxStack = stack;
  pxPortInitialiseStack(pxTopOfStack, 0);
  traceTASK_CREATE(pxNewTCB);
  make_ready(pxNewTCB);
}

void run(struct task *task) {
  pxCurrentTCB = task;
  traceTASK_SWITCHED_IN();
}

void destroy(struct task *task) { traceTASK_DELETE(task); }

void suspend(struct task *task) { traceTASK_SUSPEND(task); }

void vTaskDelay(void) { traceTASK_DELAY(); }

void delay_until(struct queue *of_timers) {
  pxCurrentTCB->xEventListItem.list = of_timers ? &of_timers->waiting[RECEIVERS] : NULL;
  traceTASK_DELAY_UNTIL(1);
}

void xTaskIncrementTick(struct task *due) { traceMOVED_TASK_TO_READY_STATE(due); }

void vTaskPrioritySet(struct task *task, unsigned priority) {
  traceTASK_PRIORITY_SET(task, priority);
  traceMOVED_TASK_TO_READY_STATE(task);
}

void xTaskPriorityInherit(struct task *holder) {
  traceMOVED_TASK_TO_READY_STATE(holder);
  traceTASK_PRIORITY_INHERIT(holder, pxCurrentTCB->uxPriority);
}

void xTaskResumeAll(struct task *pending) { traceMOVED_TASK_TO_READY_STATE(pending); }

/* Leaves the task to xTaskResumeAll. */
void resume_from_isr(struct task *task) { traceTASK_RESUME_FROM_ISR(task); }

static void wake(struct queue *queue, enum side side) {
  if (queue->waiting[side].head && queue->locks[side] < 0) {
    make_ready(queue->waiting[side].head);
    queue->waiting[side].head = NULL;
  }
}

static void put(struct queue *queue) {
  if (queue->uxMessagesWaiting < queue->uxLength)
    queue->uxMessagesWaiting++;
  if (queue->set) {
    traceQUEUE_SET_SEND(queue->set);
    put(queue->set);
  }
  wake(queue, RECEIVERS);
}

/* Overwrites. */
void xQueueGenericSend(struct queue *queue) {
  traceQUEUE_SEND(queue);
  put(queue);
}

void make(struct queue *xHandle, unsigned ucQueueType, unsigned uxMaxCount, unsigned uxInitialCount,
          const char *name) {
  xHandle->uxQueueType = xHandle->pcWriteTo = (int8_t *)xHandle;
  xHandle->uxLength = uxMaxCount;
  xHandle->item_size = ucQueueType == BASE;
  xHandle->locks[SENDERS] = xHandle->locks[RECEIVERS] = -1;
  traceQUEUE_CREATE(xHandle);
  if (ucQueueType == COUNTING) {
    traceCREATE_COUNTING_SEMAPHORE();
  } else if (ucQueueType != BASE) {
    xHandle->uxQueueType = queueQUEUE_IS_MUTEX;
    xQueueGenericSend(xHandle);
  }
  traceQUEUE_REGISTRY_ADD(xHandle, name);
}

void xQueueReceive(struct queue *queue) {
  if (!queue->uxMessagesWaiting) {
    traceQUEUE_RECEIVE_FAILED(queue);
    return;
  }
  traceQUEUE_RECEIVE(queue);
  queue->uxMessagesWaiting--;
}

void block(struct queue *queue, enum side side) {
  if (side == SENDERS)
    traceBLOCKING_ON_QUEUE_SEND(queue);
  else
    traceBLOCKING_ON_QUEUE_RECEIVE(queue);
  queue->waiting[side].head = pxCurrentTCB;
}

void send_from_isr(struct queue *queue) {
  traceQUEUE_SEND_FROM_ISR(queue);
  put(queue);
}

void receive_from_isr(struct queue *queue) {
  traceQUEUE_RECEIVE_FROM_ISR(queue);
  queue->uxMessagesWaiting--;
  wake(queue, SENDERS);
}

void reset_and_delete(struct queue *queue) {
  traceENTER_xQueueGenericReset(queue, 0);
  traceQUEUE_DELETE(queue);
}

void use_event_group(void *group) {
  traceEVENT_GROUP_CREATE(group);
  traceEVENT_GROUP_SET_BITS(group, 1);
  traceEVENT_GROUP_WAIT_BITS_END(group, 1, 0);
  traceEVENT_GROUP_SYNC_BLOCK(group, 1, 3);
  xTaskIncrementTick(pxCurrentTCB);
  traceEVENT_GROUP_SYNC_END(group, 1, 3, 1);
  traceEVENT_GROUP_DELETE(group);
}

void await_notification(unsigned index) {
  pxCurrentTCB->ucNotifyState[index] = taskWAITING_NOTIFICATION;
  traceTASK_NOTIFY_WAIT_BLOCK(index);
}

void end_notification(unsigned index) {
  traceTASK_NOTIFY_WAIT(index);
  pxCurrentTCB->ucNotifyState[index] = 0;
}

void notify(struct task *pxTCB, unsigned index, enum action eAction) {
  int xReturn = pdPASS;
  pxTCB->ucNotifyState[index] = taskNOTIFICATION_RECEIVED;
  traceTASK_NOTIFY(index);
  make_ready(pxTCB);
}

void notify_from_isr(struct task *pxTCB, unsigned index) {
  uint8_t ucOriginalNotifyState = pxTCB->ucNotifyState[index];
  pxTCB->ucNotifyState[index] = taskNOTIFICATION_RECEIVED;
  traceTASK_NOTIFY_GIVE_FROM_ISR(index);
  make_ready(pxTCB);
}

void make_stream(struct stream *stream) { traceSTREAM_BUFFER_CREATE(stream, 0); }

void await_stream(struct stream *pxStreamBuffer, enum side side) {
  pxStreamBuffer->xTaskWaitingToSend = pxStreamBuffer->xTaskWaitingToReceive = pxCurrentTCB;
  if (side == SENDERS)
    traceBLOCKING_ON_STREAM_BUFFER_SEND(pxStreamBuffer);
  else
    traceBLOCKING_ON_STREAM_BUFFER_RECEIVE(pxStreamBuffer);
  await_notification(0);
}

void end_stream_wait(struct stream *stream, enum side side, int bytes) {
  end_notification(0);
  if (side == RECEIVERS && bytes)
    traceSTREAM_BUFFER_RECEIVE(stream, bytes);
  else
    traceSTREAM_BUFFER_SEND_FAILED(stream);
}

void write_stream(struct stream *stream) {
  traceSTREAM_BUFFER_SEND(stream, 1);
  notify(stream->xTaskWaitingToReceive, 0, eNoAction);
}
