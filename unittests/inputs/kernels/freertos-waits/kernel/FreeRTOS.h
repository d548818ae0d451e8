/* The names that the port's wait hooks meet in FreeRTOS. Nothing here blocks or switches by itself:
   the program says what happens, and each function calls the macros as the kernel's would. */
#ifndef INC_FREERTOS_H
#define INC_FREERTOS_H

#include "FreeRTOSConfig.h"
#include <stddef.h>
#include <stdint.h>

#define portSTACK_GROWTH (-1)
#define portBYTE_ALIGNMENT 8

typedef struct {
  struct task *head; /* the only one */
} List_t;
typedef struct item {
  struct item *pxNext;
  List_t *list;
} ListItem_t;

struct task {
  ListItem_t xStateListItem, xEventListItem;
  unsigned uxPriority;
  uint32_t *pxStack;
  const char *pcTaskName;
  uint32_t ulNotifiedValue[2];
  uint8_t ucNotifyState[2];
};

enum { BASE, queueQUEUE_TYPE_MUTEX, COUNTING, queueQUEUE_TYPE_RECURSIVE_MUTEX };
enum side { SENDERS, RECEIVERS };
struct queue {
  void *uxQueueType;
  int8_t *pcWriteTo;
  List_t waiting[2];
  unsigned uxMessagesWaiting, uxLength, item_size;
  int8_t locks[2];
  struct queue *set;
};
typedef struct {
  void *pvDummy1[2];
  List_t xDummy3[2];
  unsigned uxDummy4[3];
  uint8_t ucDummy5[2];
  void *pvDummy7;
} StaticQueue_t;

struct stream {
  struct task *xTaskWaitingToSend, *xTaskWaitingToReceive;
};

uint32_t *pxPortInitialiseStack(uint32_t *pxTopOfStack, uint32_t frame);

void create(struct task *pxNewTCB, uint32_t *stack, unsigned depth);
void run(struct task *task);
void destroy(struct task *task);
void suspend(struct task *task);
void vTaskDelay(void);
void delay_until(struct queue *of_timers);
void xTaskIncrementTick(struct task *due);
void vTaskPrioritySet(struct task *task, unsigned priority);
void xTaskPriorityInherit(struct task *holder);
void xTaskResumeAll(struct task *pending);
void resume_from_isr(struct task *task);

void make(struct queue *xHandle, unsigned ucQueueType, unsigned uxMaxCount, unsigned uxInitialCount,
          const char *name);
void xQueueGenericSend(struct queue *queue);
void xQueueReceive(struct queue *queue);
void block(struct queue *queue, enum side side);
void send_from_isr(struct queue *queue);
void receive_from_isr(struct queue *queue);
void reset_and_delete(struct queue *queue);
void use_event_group(void *group);

enum action { eNoAction, eIncrement };
void await_notification(unsigned index);
void end_notification(unsigned index);
void notify(struct task *pxTCB, unsigned index, enum action eAction);
void notify_from_isr(struct task *pxTCB, unsigned index);
void make_stream(struct stream *stream);
void await_stream(struct stream *pxStreamBuffer, enum side side);
void end_stream_wait(struct stream *stream, enum side side, int bytes);
void write_stream(struct stream *stream);

#endif
