/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "rtthread.h"

#include "ct_hooks.h"

#if defined(RT_USING_HEAP)
void *(rt_malloc)(rt_size_t size);
void *ct_rtos_rt_malloc(rt_size_t size, _ct_tag_t ct_tag);
void *ct_rtos_rt_malloc(rt_size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (rt_malloc)(size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(RT_USING_HEAP)
void *(rt_calloc)(rt_size_t count, rt_size_t size);
void *ct_rtos_rt_calloc(rt_size_t count, rt_size_t size, _ct_tag_t ct_tag);
void *ct_rtos_rt_calloc(rt_size_t count, rt_size_t size, _ct_tag_t ct_tag) {
  void *result;
  result = (rt_calloc)(count, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)(count * size));
  else if ((count * size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(count * size));
  return result;
}
#endif

#if defined(RT_USING_HEAP)
void *(rt_malloc_align)(rt_size_t size, rt_size_t alignment);
void *ct_rtos_rt_malloc_align(rt_size_t size, rt_size_t alignment, _ct_tag_t ct_tag);
void *ct_rtos_rt_malloc_align(rt_size_t size, rt_size_t alignment, _ct_tag_t ct_tag) {
  void *result;
  result = (rt_malloc_align)(size, alignment);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(RT_USING_HEAP)
char *(rt_strdup)(const char *text);
char *ct_rtos_rt_strdup(const char *text, _ct_tag_t ct_tag);
char *ct_rtos_rt_strdup(const char *text, _ct_tag_t ct_tag) {
  char *result;
  result = (rt_strdup)(text);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)(rt_strlen(text) + 1));
  else if ((rt_strlen(text) + 1) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(rt_strlen(text) + 1));
  return result;
}
#endif

#if defined(RT_USING_HEAP)
void *(rt_realloc)(void *block, rt_size_t size);
void *ct_rtos_rt_realloc(void *block, rt_size_t size, _ct_tag_t ct_tag);
void *ct_rtos_rt_realloc(void *block, rt_size_t size, _ct_tag_t ct_tag) {
  void *result;
  if (block)
    ct_freed(CT_TAG_FREE | (ct_tag & ~CT_TAG_CLASS_MASK), 0, (const void *)block);
  result = (rt_realloc)(block, size);
  if (result)
    ct_allocated(ct_tag, 0, (const void *)result, (_ct_tag_t)size);
  else if (size != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, (const void *)block, (_ct_tag_t)size);
  return result;
}
#endif

#if defined(RT_USING_HEAP)
void (rt_free)(void *block);
void ct_rtos_rt_free(void *block, _ct_tag_t ct_tag);
void ct_rtos_rt_free(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, 0, (const void *)block);
  (rt_free)(block);
}
#endif

#if defined(RT_USING_HEAP)
void (rt_free_align)(void *block);
void ct_rtos_rt_free_align(void *block, _ct_tag_t ct_tag);
void ct_rtos_rt_free_align(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, 0, (const void *)block);
  (rt_free_align)(block);
}
#endif

#if defined(RT_USING_MEMPOOL)
void *(rt_mp_alloc)(rt_mp_t pool, rt_int32_t time);
void *ct_rtos_rt_mp_alloc(rt_mp_t pool, rt_int32_t time, _ct_tag_t ct_tag);
void *ct_rtos_rt_mp_alloc(rt_mp_t pool, rt_int32_t time, _ct_tag_t ct_tag) {
  void *result;
  result = (rt_mp_alloc)(pool, time);
  if (result)
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)result, (_ct_tag_t)(pool->block_size));
  else if ((pool->block_size) != 0)
    ct_memory_error(ct_tag, NOT_ENOUGH_MEMORY, 0, (_ct_tag_t)(pool->block_size));
  return result;
}
#endif

#if defined(RT_USING_MEMPOOL)
void (rt_mp_free)(void *block);
void ct_rtos_rt_mp_free(void *block, _ct_tag_t ct_tag);
void ct_rtos_rt_mp_free(void *block, _ct_tag_t ct_tag) {
  ct_freed(ct_tag, 0, (const void *)block);
  (rt_mp_free)(block);
}
#endif

#if defined(RT_USING_MEMPOOL)
rt_err_t (rt_mp_detach)(rt_mp_t pool);
rt_err_t ct_rtos_rt_mp_detach(rt_mp_t pool, _ct_tag_t ct_tag);
rt_err_t ct_rtos_rt_mp_detach(rt_mp_t pool, _ct_tag_t ct_tag) {
  rt_err_t result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (rt_mp_detach)(pool);
  return result;
}
#endif

#if defined(RT_USING_MEMPOOL) && defined(RT_USING_HEAP)
rt_err_t (rt_mp_delete)(rt_mp_t pool);
rt_err_t ct_rtos_rt_mp_delete(rt_mp_t pool, _ct_tag_t ct_tag);
rt_err_t ct_rtos_rt_mp_delete(rt_mp_t pool, _ct_tag_t ct_tag) {
  rt_err_t result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (rt_mp_delete)(pool);
  return result;
}
#endif
