/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include <nuttx/config.h>
#include <nuttx/kmalloc.h>
#include <nuttx/mm/mm.h>
#include <stdlib.h>

#include "ct_hooks.h"

void *(zalloc)(size_t size);
void *ct_rtos_zalloc(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_zalloc(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (zalloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

#if defined(CONFIG_MM_KERNEL_HEAP)
void *(kmm_malloc)(size_t size);
void *ct_rtos_kmm_malloc(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_kmm_malloc(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (kmm_malloc)(size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(CONFIG_MM_KERNEL_HEAP)
void *(kmm_zalloc)(size_t size);
void *ct_rtos_kmm_zalloc(size_t size, _ct_tag_t ct_tag);
void *ct_rtos_kmm_zalloc(size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (kmm_zalloc)(size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(CONFIG_MM_KERNEL_HEAP)
void *(kmm_calloc)(size_t count, size_t size);
void *ct_rtos_kmm_calloc(size_t count, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_kmm_calloc(size_t count, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (kmm_calloc)(count, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}
#endif

#if defined(CONFIG_MM_KERNEL_HEAP)
void *(kmm_memalign)(size_t alignment, size_t size);
void *ct_rtos_kmm_memalign(size_t alignment, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_kmm_memalign(size_t alignment, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (kmm_memalign)(alignment, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(CONFIG_MM_KERNEL_HEAP)
void *(kmm_realloc)(void *block, size_t size);
void *ct_rtos_kmm_realloc(void *block, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_kmm_realloc(void *block, size_t size, _ct_tag_t ct_tag) {
  void *result;
  if (block)
    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), (_ct_tag_t)(1), (const void *)block);
  result = (kmm_realloc)(block, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)(1), (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, (const void *)block, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(CONFIG_MM_KERNEL_HEAP)
void (kmm_free)(void *block);
void ct_rtos_kmm_free(void *block, _ct_tag_t ct_tag);
void ct_rtos_kmm_free(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)(1), (const void *)block);
  (kmm_free)(block);
}
#endif

void *(mm_malloc)(struct mm_heap_s *heap, size_t size);
void *ct_rtos_mm_malloc(struct mm_heap_s *heap, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_mm_malloc(struct mm_heap_s *heap, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (mm_malloc)(heap, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(mm_zalloc)(struct mm_heap_s *heap, size_t size);
void *ct_rtos_mm_zalloc(struct mm_heap_s *heap, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_mm_zalloc(struct mm_heap_s *heap, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (mm_zalloc)(heap, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(mm_calloc)(struct mm_heap_s *heap, size_t count, size_t size);
void *ct_rtos_mm_calloc(struct mm_heap_s *heap, size_t count, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_mm_calloc(struct mm_heap_s *heap, size_t count, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (mm_calloc)(heap, count, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}

void *(mm_memalign)(struct mm_heap_s *heap, size_t alignment, size_t size);
void *ct_rtos_mm_memalign(struct mm_heap_s *heap, size_t alignment, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_mm_memalign(struct mm_heap_s *heap, size_t alignment, size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (mm_memalign)(heap, alignment, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}

void *(mm_realloc)(struct mm_heap_s *heap, void *block, size_t size);
void *ct_rtos_mm_realloc(struct mm_heap_s *heap, void *block, size_t size, _ct_tag_t ct_tag);
void *ct_rtos_mm_realloc(struct mm_heap_s *heap, void *block, size_t size, _ct_tag_t ct_tag) {
  void *result;
  if (block)
    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), (_ct_tag_t)heap, (const void *)block);
  result = (mm_realloc)(heap, block, size);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)heap, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, (const void *)block, (_ct_tag_t)size);
  return result;
}

void (mm_free)(struct mm_heap_s *heap, void *block);
void ct_rtos_mm_free(struct mm_heap_s *heap, void *block, _ct_tag_t ct_tag);
void ct_rtos_mm_free(struct mm_heap_s *heap, void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, (_ct_tag_t)heap, (const void *)block);
  (mm_free)(heap, block);
}
