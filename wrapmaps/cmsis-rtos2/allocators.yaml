include: cmsis_os2.h
errors:
  -1: osError
  -2: osErrorTimeout
  -3: osErrorResource
  -4: osErrorParameter
  -5: osErrorNoMemory
  -6: osErrorISR
functions:
  - allocate: void *osMemoryPoolAlloc(osMemoryPoolId_t pool, uint32_t timeout)
    size: osMemoryPoolGetBlockSize(pool)
    pool: pool
  - free: osStatus_t osMemoryPoolFree(osMemoryPoolId_t pool, void *block)
    block: block
    pool: pool
    fails: result != osOK
    error: result
  - destroy: osStatus_t osMemoryPoolDelete(osMemoryPoolId_t pool)
    pool: pool
    type: 14

blocking: [osMutexAcquire, osSemaphoreAcquire, osMessageQueuePut, osMessageQueueGet,
           osEventFlagsWait, osThreadFlagsWait, osMemoryPoolAlloc, osThreadJoin, osDelay,
           osDelayUntil]
