/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "mqx.h"
#include "lwmem.h"

#include "ct_hooks.h"

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc)(_mem_size size);
void *ct_rtos_mem_alloc(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_zero)(_mem_size size);
void *ct_rtos_mem_alloc_zero(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_zero(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_zero)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system)(_mem_size size);
void *ct_rtos_mem_alloc_system(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system_zero)(_mem_size size);
void *ct_rtos_mem_alloc_system_zero(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system_zero(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system_zero)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_align)(_mem_size size, _mem_size alignment);
void *ct_rtos_mem_alloc_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_align)(size, alignment);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system_align)(_mem_size size, _mem_size alignment);
void *ct_rtos_mem_alloc_system_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system_align)(size, alignment);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_at)(_mem_size size, void *address);
void *ct_rtos_mem_alloc_at(_mem_size size, void *address, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_at(_mem_size size, void *address, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_at)(size, address);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_from)(_mem_pool_id pool, _mem_size size);
void *ct_rtos_mem_alloc_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_zero_from)(_mem_pool_id pool, _mem_size size);
void *ct_rtos_mem_alloc_zero_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_zero_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_zero_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system_from)(_mem_pool_id pool, _mem_size size);
void *ct_rtos_mem_alloc_system_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system_zero_from)(_mem_pool_id pool, _mem_size size);
void *ct_rtos_mem_alloc_system_zero_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system_zero_from(_mem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system_zero_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_align_from)(_mem_pool_id pool, _mem_size size, _mem_size alignment);
void *ct_rtos_mem_alloc_align_from(_mem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_align_from(_mem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_align_from)(pool, size, alignment);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
void *(_mem_alloc_system_align_from)(_mem_pool_id pool, _mem_size size, _mem_size alignment);
void *ct_rtos_mem_alloc_system_align_from(_mem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_mem_alloc_system_align_from(_mem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_mem_alloc_system_align_from)(pool, size, alignment);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
_mqx_uint (_mem_free)(void *block);
_mqx_uint ct_rtos_mem_free(void *block, _ct_tag_t ct_tag);
_mqx_uint ct_rtos_mem_free(void *block, _ct_tag_t ct_tag) {
  _mqx_uint result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_mem_free)(block);
  if (result != MQX_OK)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc)(_mem_size size);
void *ct_rtos_lwmem_alloc(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_zero)(_mem_size size);
void *ct_rtos_lwmem_alloc_zero(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_zero(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_zero)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system)(_mem_size size);
void *ct_rtos_lwmem_alloc_system(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system_zero)(_mem_size size);
void *ct_rtos_lwmem_alloc_system_zero(_mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system_zero(_mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system_zero)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_align)(_mem_size size, _mem_size alignment);
void *ct_rtos_lwmem_alloc_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_align)(size, alignment);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system_align)(_mem_size size, _mem_size alignment);
void *ct_rtos_lwmem_alloc_system_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system_align(_mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system_align)(size, alignment);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_at)(_mem_size size, void *address);
void *ct_rtos_lwmem_alloc_at(_mem_size size, void *address, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_at(_mem_size size, void *address, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_at)(size, address);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_from)(_lwmem_pool_id pool, _mem_size size);
void *ct_rtos_lwmem_alloc_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_zero_from)(_lwmem_pool_id pool, _mem_size size);
void *ct_rtos_lwmem_alloc_zero_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_zero_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_zero_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system_from)(_lwmem_pool_id pool, _mem_size size);
void *ct_rtos_lwmem_alloc_system_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system_zero_from)(_lwmem_pool_id pool, _mem_size size);
void *ct_rtos_lwmem_alloc_system_zero_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system_zero_from(_lwmem_pool_id pool, _mem_size size, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system_zero_from)(pool, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_align_from)(_lwmem_pool_id pool, _mem_size size, _mem_size alignment);
void *ct_rtos_lwmem_alloc_align_from(_lwmem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_align_from(_lwmem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_align_from)(pool, size, alignment);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
void *(_lwmem_alloc_system_align_from)(_lwmem_pool_id pool, _mem_size size, _mem_size alignment);
void *ct_rtos_lwmem_alloc_system_align_from(_lwmem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag);
void *ct_rtos_lwmem_alloc_system_align_from(_lwmem_pool_id pool, _mem_size size, _mem_size alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (_lwmem_alloc_system_align_from)(pool, size, alignment);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)(_task_get_error()), 0, (_ct_tag_t)size);
  return result;
}
#endif

#if MQX_USE_LWMEM
_mqx_uint (_lwmem_free)(void *block);
_mqx_uint ct_rtos_lwmem_free(void *block, _ct_tag_t ct_tag);
_mqx_uint ct_rtos_lwmem_free(void *block, _ct_tag_t ct_tag) {
  _mqx_uint result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_lwmem_free)(block);
  if (result != MQX_OK)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif
