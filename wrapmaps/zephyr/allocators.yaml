# Zephyr links with --gc-sections, which drops the wrappers of functions that a build lacks.
include: [<zephyr/kernel.h>, ct_zephyr_version.h]
errors:
  -11: EAGAIN
  -12: ENOMEM
  -22: EINVAL
functions:
  - allocate: void *k_malloc(size_t size)
    size: size
  - allocate: void *k_calloc(size_t count, size_t size)
    size: count * size
  - allocate: void *k_aligned_alloc(size_t alignment, size_t size)
    size: size
  - reallocate: void *k_realloc(void *block, size_t size)
    block: block
    size: size
  - free: void k_free(void *block)

  - allocate: void *k_heap_alloc(struct k_heap *heap, size_t size, k_timeout_t timeout)
    size: size
    pool: heap
    type: 12
  - allocate: >
      void *k_heap_calloc(struct k_heap *heap, size_t count, size_t size, k_timeout_t timeout)
    size: count * size
    pool: heap
    type: 12
  - allocate: >
      void *k_heap_aligned_alloc(struct k_heap *heap, size_t alignment, size_t size,
      k_timeout_t timeout)
    size: size
    pool: heap
    type: 12
  - reallocate: >
      void *k_heap_realloc(struct k_heap *heap, void *block, size_t size, k_timeout_t timeout)
    block: block
    size: size
    pool: heap
    type: 12
  - free: void k_heap_free(struct k_heap *heap, void *block)
    block: block
    pool: heap
    type: 13

  - allocate: int k_mem_slab_alloc(struct k_mem_slab *slab, void **block, k_timeout_t timeout)
    out: block
    size: CT_ZEPHYR_BLOCK_SIZE(slab)
    pool: slab
    fails: result != 0
    error: result
    type: 14
  # It changed within 3.4.99, which nRF Connect SDK 2.5 calls itself.
  - free: void k_mem_slab_free(struct k_mem_slab *slab, void *block)
    block: block
    pool: slab
    type: 15
    if: KERNEL_VERSION_NUMBER >= 0x030463
  - free: void k_mem_slab_free(struct k_mem_slab *slab, void **block)
    block: "*block"
    pool: slab
    type: 15
    if: KERNEL_VERSION_NUMBER < 0x030463
blocking: [
  k_mutex_lock, k_sem_take, k_condvar_wait, k_msgq_put, k_msgq_put_front, k_msgq_get, k_queue_get,
  k_stack_pop, k_event_wait, k_event_wait_all, k_event_wait_safe, k_event_wait_all_safe,
  k_mem_slab_alloc, k_heap_alloc, k_heap_calloc, k_heap_aligned_alloc, k_heap_realloc,
  k_mbox_put, k_mbox_get, k_pipe_write, k_pipe_read, k_pipe_put, k_pipe_get, k_poll,
  k_timer_status_sync, k_thread_join, k_work_flush, k_work_flush_delayable, k_work_cancel_sync,
  k_work_cancel_delayable_sync, k_work_queue_drain, k_sleep, k_msleep, k_usleep,
  sys_mutex_lock, sys_sem_take]
