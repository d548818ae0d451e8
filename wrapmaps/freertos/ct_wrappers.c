/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "FreeRTOS.h"

#include "ct_hooks.h"

#if configSUPPORT_DYNAMIC_ALLOCATION
void *(pvPortMalloc)(size_t size);
void *ct_rtos_pvPortMalloc(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_pvPortMalloc(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (pvPortMalloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if configSUPPORT_DYNAMIC_ALLOCATION
void *(pvPortCalloc)(size_t count, size_t size);
#pragma weak pvPortCalloc
void *ct_rtos_pvPortCalloc(size_t count, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_pvPortCalloc(size_t count, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (pvPortCalloc)(count, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}
#endif

#if configSUPPORT_DYNAMIC_ALLOCATION
void (vPortFree)(void *block);
void ct_rtos_vPortFree(void *block, _ct_tag_t ct_tag);
void ct_rtos_vPortFree(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, 0, (const void *)block);
  (vPortFree)(block);
}
#endif

#if configSTACK_ALLOCATION_FROM_SEPARATE_HEAP
void *(pvPortMallocStack)(size_t size);
void *ct_rtos_pvPortMallocStack(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_pvPortMallocStack(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (pvPortMallocStack)(size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if configSTACK_ALLOCATION_FROM_SEPARATE_HEAP
void (vPortFreeStack)(void *block);
void ct_rtos_vPortFreeStack(void *block, _ct_tag_t ct_tag);
void ct_rtos_vPortFreeStack(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)(1), (const void *)block);
  (vPortFreeStack)(block);
}
#endif
