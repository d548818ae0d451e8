include: kernel.h
errors:
  1: MEM_NOT_A_BLOCK
  2: MEM_NOT_IN_USE
functions:
  - allocate: void *_mem_alloc(size_t size)
    size: size
  - free: enum mem_status _mem_free(void *block)
    fails: result != MEM_OK
    error: result
blocking: [mutex_lock, queue_receive, queue_send, task_sleep]
