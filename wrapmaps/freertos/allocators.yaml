include: FreeRTOS.h
errors:
  -1: errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY
functions:
  - allocate: void *pvPortMalloc(size_t size)
    size: size
    error: errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY
    if: configSUPPORT_DYNAMIC_ALLOCATION
  - allocate: void *pvPortCalloc(size_t count, size_t size)
    size: count * size
    error: errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY
    if: configSUPPORT_DYNAMIC_ALLOCATION
    optional: true # heap_1.c and heap_3.c lack it
  - free: void vPortFree(void *block)
    if: configSUPPORT_DYNAMIC_ALLOCATION

  # Unless stacks have a heap of their own, these two are macros for the pair above.
  - allocate: void *pvPortMallocStack(size_t size)
    size: size
    error: errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY
    pool: 1
    type: 12
    if: configSTACK_ALLOCATION_FROM_SEPARATE_HEAP
  - free: void vPortFreeStack(void *block)
    pool: 1
    type: 13
    if: configSTACK_ALLOCATION_FROM_SEPARATE_HEAP

# With those that only give, for the line that woke a task. The kernel's macros lead to these.
blocking: [xQueueGenericSend, xQueueReceive, xQueuePeek, xQueueSelectFromSet, xQueueSemaphoreTake,
           xQueueTakeMutexRecursive, xQueueGiveMutexRecursive,
           xEventGroupWaitBits, xEventGroupSync, xEventGroupSetBits,
           ulTaskGenericNotifyTake, xTaskGenericNotifyWait, xTaskGenericNotify,
           xStreamBufferSend, xStreamBufferReceive,
           vTaskDelay, xTaskDelayUntil, vTaskResume,
           xTimerGenericCommandFromTask, xTimerPendFunctionCall,
           # Before version 10.4.
           ulTaskNotifyTake, xTaskNotifyWait, vTaskDelayUntil]
