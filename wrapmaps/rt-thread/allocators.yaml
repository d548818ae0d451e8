include: rtthread.h
functions:
  - allocate: void *rt_malloc(rt_size_t size)
    size: size
    if: defined(RT_USING_HEAP)
  - allocate: void *rt_calloc(rt_size_t count, rt_size_t size)
    size: count * size
    if: defined(RT_USING_HEAP)
  - allocate: void *rt_malloc_align(rt_size_t size, rt_size_t alignment)
    size: size
    if: defined(RT_USING_HEAP)
  - allocate: char *rt_strdup(const char *text)
    size: rt_strlen(text) + 1
    if: defined(RT_USING_HEAP)
  - reallocate: void *rt_realloc(void *block, rt_size_t size)
    block: block
    size: size
    if: defined(RT_USING_HEAP)
  - free: void rt_free(void *block)
    also: rt_free_align
    if: defined(RT_USING_HEAP)

  - allocate: void *rt_mp_alloc(rt_mp_t pool, rt_int32_t time)
    size: pool->block_size
    pool: pool
    type: 12
    if: defined(RT_USING_MEMPOOL)
  - free: void rt_mp_free(void *block)
    type: 13
    if: defined(RT_USING_MEMPOOL)
  - destroy: rt_err_t rt_mp_detach(rt_mp_t pool)
    pool: pool
    type: 14
    if: defined(RT_USING_MEMPOOL)
    also:
      rt_mp_delete: defined(RT_USING_MEMPOOL) && defined(RT_USING_HEAP)
