/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include <zephyr/kernel.h>
#include "ct_zephyr_version.h"

#include "ct_hooks.h"

void *(k_malloc)(size_t size);
void *ct_rtos_k_malloc(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_k_malloc(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (k_malloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(k_calloc)(size_t count, size_t size);
void *ct_rtos_k_calloc(size_t count, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_k_calloc(size_t count, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (k_calloc)(count, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}

void *(k_aligned_alloc)(size_t alignment, size_t size);
void *ct_rtos_k_aligned_alloc(size_t alignment, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_k_aligned_alloc(size_t alignment, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (k_aligned_alloc)(alignment, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(k_realloc)(void *block, size_t size);
void *ct_rtos_k_realloc(void *block, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_k_realloc(void *block, size_t size, _ct_tag_t ct_tag) {
  void *result;
  if (block)
    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), 0, (const void *)block);
  result = (k_realloc)(block, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, (const void *)block, (_ct_tag_t)size);
  return result;
}

void (k_free)(void *block);
void ct_rtos_k_free(void *block, _ct_tag_t ct_tag);
void ct_rtos_k_free(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, 0, (const void *)block);
  (k_free)(block);
}

void *(k_heap_alloc)(struct k_heap *heap, size_t size, k_timeout_t timeout);
void *ct_rtos_k_heap_alloc(struct k_heap *heap, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag);
void *ct_rtos_k_heap_alloc(struct k_heap *heap, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag) {
  void *result;
  result = (k_heap_alloc)(heap, size, timeout);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(k_heap_calloc)(struct k_heap *heap, size_t count, size_t size, k_timeout_t timeout);
void *ct_rtos_k_heap_calloc(struct k_heap *heap, size_t count, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag);
void *ct_rtos_k_heap_calloc(struct k_heap *heap, size_t count, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag) {
  void *result;
  result = (k_heap_calloc)(heap, count, size, timeout);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}

void *(k_heap_aligned_alloc)(struct k_heap *heap, size_t alignment, size_t size, k_timeout_t timeout);
void *ct_rtos_k_heap_aligned_alloc(struct k_heap *heap, size_t alignment, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag);
void *ct_rtos_k_heap_aligned_alloc(struct k_heap *heap, size_t alignment, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag) {
  void *result;
  result = (k_heap_aligned_alloc)(heap, alignment, size, timeout);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(k_heap_realloc)(struct k_heap *heap, void *block, size_t size, k_timeout_t timeout);
void *ct_rtos_k_heap_realloc(struct k_heap *heap, void *block, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag);
void *ct_rtos_k_heap_realloc(struct k_heap *heap, void *block, size_t size, k_timeout_t timeout, _ct_tag_t ct_tag) {
  void *result;
  if (block)
    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), (_ct_tag_t)heap, (const void *)block);
  result = (k_heap_realloc)(heap, block, size, timeout);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, (const void *)block, (_ct_tag_t)size);
  return result;
}

void (k_heap_free)(struct k_heap *heap, void *block);
void ct_rtos_k_heap_free(struct k_heap *heap, void *block, _ct_tag_t ct_tag);
void ct_rtos_k_heap_free(struct k_heap *heap, void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)heap, (const void *)block);
  (k_heap_free)(heap, block);
}

int (k_mem_slab_alloc)(struct k_mem_slab *slab, void **block, k_timeout_t timeout);
int ct_rtos_k_mem_slab_alloc(struct k_mem_slab *slab, void **block, k_timeout_t timeout, _ct_tag_t ct_tag);
int ct_rtos_k_mem_slab_alloc(struct k_mem_slab *slab, void **block, k_timeout_t timeout, _ct_tag_t ct_tag) {
  int result;
  result = (k_mem_slab_alloc)(slab, block, timeout);
  if (result != 0)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)(CT_ZEPHYR_BLOCK_SIZE(slab)));
  else
    ct_allocated(ct_tag, (_ct_tag_t)slab, (const void *)(*block), (_ct_tag_t)(CT_ZEPHYR_BLOCK_SIZE(slab)));
  return result;
}

#if KERNEL_VERSION_NUMBER >= 0x030463
void (k_mem_slab_free)(struct k_mem_slab *slab, void *block);
void ct_rtos_k_mem_slab_free(struct k_mem_slab *slab, void *block, _ct_tag_t ct_tag);
void ct_rtos_k_mem_slab_free(struct k_mem_slab *slab, void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)slab, (const void *)block);
  (k_mem_slab_free)(slab, block);
}
#endif

#if KERNEL_VERSION_NUMBER < 0x030463
void (k_mem_slab_free)(struct k_mem_slab *slab, void **block);
void ct_rtos_k_mem_slab_free(struct k_mem_slab *slab, void **block, _ct_tag_t ct_tag);
void ct_rtos_k_mem_slab_free(struct k_mem_slab *slab, void **block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)slab, (const void *)(*block));
  (k_mem_slab_free)(slab, block);
}
#endif
