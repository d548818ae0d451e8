# Without a kernel heap, the kmm_ names are macros for malloc and its kin, which the built-in map
# covers. NuttX adds zalloc to those, so it has the C library's function type.
include: [<nuttx/config.h>, <nuttx/kmalloc.h>, <nuttx/mm/mm.h>, <stdlib.h>]
functions:
  - allocate: void *zalloc(size_t size)
    size: size
    type: 1

  - allocate: void *kmm_malloc(size_t size)
    also: kmm_zalloc
    size: size
    pool: 1
    if: defined(CONFIG_MM_KERNEL_HEAP)
  - allocate: void *kmm_calloc(size_t count, size_t size)
    size: count * size
    pool: 1
    if: defined(CONFIG_MM_KERNEL_HEAP)
  - allocate: void *kmm_memalign(size_t alignment, size_t size)
    size: size
    pool: 1
    if: defined(CONFIG_MM_KERNEL_HEAP)
  - reallocate: void *kmm_realloc(void *block, size_t size)
    block: block
    size: size
    pool: 1
    if: defined(CONFIG_MM_KERNEL_HEAP)
  - free: void kmm_free(void *block)
    pool: 1
    if: defined(CONFIG_MM_KERNEL_HEAP)

  - allocate: void *mm_malloc(struct mm_heap_s *heap, size_t size)
    also: mm_zalloc
    size: size
    pool: heap
    type: 12
  - allocate: void *mm_calloc(struct mm_heap_s *heap, size_t count, size_t size)
    size: count * size
    pool: heap
    type: 12
  - allocate: void *mm_memalign(struct mm_heap_s *heap, size_t alignment, size_t size)
    size: size
    pool: heap
    type: 12
  - reallocate: void *mm_realloc(struct mm_heap_s *heap, void *block, size_t size)
    block: block
    size: size
    pool: heap
    type: 12
  - free: void mm_free(struct mm_heap_s *heap, void *block)
    block: block
    pool: heap
    type: 13

# What an application calls. The kernel makes these out of one another.
blocking: [
  pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_timedlock,
  pthread_cond_wait, pthread_cond_timedwait, pthread_cond_clockwait, pthread_barrier_wait,
  pthread_rwlock_rdlock, pthread_rwlock_wrlock, pthread_join, waitpid,
  sem_wait, sem_trywait, sem_timedwait, sem_clockwait,
  mq_send, mq_timedsend, mq_receive, mq_timedreceive,
  sleep, usleep, nanosleep, clock_nanosleep, sigwait, sigwaitinfo, sigtimedwait, poll, select]
