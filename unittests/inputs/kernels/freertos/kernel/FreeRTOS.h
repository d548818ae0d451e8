/* As much of FreeRTOS as the port meets. With -DVERSION=10 it has no interrupt hooks. */
#ifndef INC_FREERTOS_H
#define INC_FREERTOS_H

#include "FreeRTOSConfig.h"
#include <stddef.h>

#ifndef traceTASK_CREATE
#define traceTASK_CREATE(task)
#endif
#ifndef traceTASK_DELETE
#define traceTASK_DELETE(task)
#endif
#ifndef traceTASK_SWITCHED_IN
#define traceTASK_SWITCHED_IN()
#endif
#ifndef traceISR_ENTER
#define traceISR_ENTER()
#endif
#ifndef traceISR_EXIT
#define traceISR_EXIT()
#endif

#if VERSION == 10
#define portEND_SWITCHING_ISR(wanted)                                                              \
  if (wanted != 0)                                                                                 \
  yields++
#else
#define traceENTER_vTaskDelete(task)
#define portEND_SWITCHING_ISR(wanted)                                                              \
  do {                                                                                             \
    traceISR_EXIT();                                                                               \
    yields += (wanted);                                                                            \
  } while (0)
#endif
#define portYIELD_FROM_ISR(wanted) portEND_SWITCHING_ISR(wanted)

#define errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY (-1)

struct task {
  char pcTaskName[8];
};
extern volatile int yields;

void *pvPortMalloc(size_t size);
void vPortFree(void *block);
void create(struct task *task);
void run(struct task *task);
void destroy(struct task *task);

#endif
