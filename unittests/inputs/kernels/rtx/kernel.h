/* As much of RTX5 as the port meets. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdint.h>

typedef void *osThreadId_t, *osMutexId_t, *osSemaphoreId_t, *osMessageQueueId_t, *osEventFlagsId_t,
    *osMemoryPoolId_t;
typedef int osPriority_t;
typedef enum { osOK, osErrorTimeout = -2 } osStatus_t;
enum { osMutexPrioInherit = 2, osRtxKernelRunning = 2, osRtxConfigStackWatermark = 4 };
enum { osRtxThreadWaitingDelay, osRtxThreadWaitingMutex, osRtxThreadWaitingSemaphore };
enum { osRtxThreadWaitingMessageGet = 3, osRtxThreadWaitingMessagePut };
#define osRtxStackFillPattern 0xccccccccU

typedef struct {
  const char *name;
  int8_t priority;
  uint8_t state;
  void *stack_mem;
  uint32_t stack_size;
} osRtxThread_t;

typedef struct {
  uint8_t attr;
  osRtxThread_t *owner_thread;
} osRtxMutex_t;

typedef struct {
  uint16_t tokens, max_tokens;
} osRtxSemaphore_t;

typedef struct {
  struct {
    uint32_t max_blocks;
  } mp_info;
} osRtxMessageQueue_t;

extern struct info {
  struct {
    uint8_t state;
  } kernel;
  struct {
    struct {
      osRtxThread_t *curr;
    } run;
  } thread;
} osRtxInfo;

extern struct config {
  uint32_t flags;
} osRtxConfig;

uint32_t osMemoryPoolGetBlockSize(osMemoryPoolId_t pool);

#endif
