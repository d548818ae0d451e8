/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "cmsis_os2.h"

#include "ct_hooks.h"

void *(osMemoryPoolAlloc)(osMemoryPoolId_t pool, uint32_t timeout);
void *ct_rtos_osMemoryPoolAlloc(osMemoryPoolId_t pool, uint32_t timeout, _ct_tag_t ct_tag);
void *ct_rtos_osMemoryPoolAlloc(osMemoryPoolId_t pool, uint32_t timeout, _ct_tag_t ct_tag) {
  void *result;
  result = (osMemoryPoolAlloc)(pool, timeout);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)(osMemoryPoolGetBlockSize(pool)));
  else if ((osMemoryPoolGetBlockSize(pool)) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(osMemoryPoolGetBlockSize(pool)));
  return result;
}

osStatus_t (osMemoryPoolFree)(osMemoryPoolId_t pool, void *block);
osStatus_t ct_rtos_osMemoryPoolFree(osMemoryPoolId_t pool, void *block, _ct_tag_t ct_tag);
osStatus_t ct_rtos_osMemoryPoolFree(osMemoryPoolId_t pool, void *block, _ct_tag_t ct_tag) {
  osStatus_t result;
  ct_freed(ct_tag, (_ct_tag_t)pool, (const void *)block);
  result = (osMemoryPoolFree)(pool, block);
  if (result != osOK)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}

osStatus_t (osMemoryPoolDelete)(osMemoryPoolId_t pool);
osStatus_t ct_rtos_osMemoryPoolDelete(osMemoryPoolId_t pool, _ct_tag_t ct_tag);
osStatus_t ct_rtos_osMemoryPoolDelete(osMemoryPoolId_t pool, _ct_tag_t ct_tag) {
  osStatus_t result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (osMemoryPoolDelete)(pool);
  return result;
}
