include: [mqx.h, lwmem.h]
errors:
  0x01: MQX_INVALID_POINTER
  0x02: MQX_INVALID_SIZE
  0x03: MQX_NOT_RESOURCE_OWNER
  0x04: MQX_OUT_OF_MEMORY
  0x05: MQX_CORRUPT_MEMORY_SYSTEM
  0x06: MQX_CORRUPT_STORAGE_POOL
  0x07: MQX_CORRUPT_STORAGE_POOL_FREE_LIST
  0x08: MQX_CORRUPT_STORAGE_POOL_POINTERS
  0x09: MQX_INVALID_CHECKSUM
  0x32: MQX_MEM_POOL_INVALID
functions:
  - allocate: void *_mem_alloc(_mem_size size)
    also: [_mem_alloc_zero, _mem_alloc_system, _mem_alloc_system_zero]
    size: size
    error: _task_get_error()
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
  - allocate: void *_mem_alloc_align(_mem_size size, _mem_size alignment)
    also: _mem_alloc_system_align
    size: size
    error: _task_get_error()
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
  - allocate: void *_mem_alloc_at(_mem_size size, void *address)
    size: size
    error: _task_get_error()
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
  - allocate: void *_mem_alloc_from(_mem_pool_id pool, _mem_size size)
    also: [_mem_alloc_zero_from, _mem_alloc_system_from, _mem_alloc_system_zero_from]
    size: size
    pool: pool
    error: _task_get_error()
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
  - allocate: void *_mem_alloc_align_from(_mem_pool_id pool, _mem_size size, _mem_size alignment)
    also: _mem_alloc_system_align_from
    size: size
    pool: pool
    error: _task_get_error()
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR
  - free: _mqx_uint _mem_free(void *block)
    fails: result != MQX_OK
    error: result
    if: MQX_USE_MEM && !MQX_USE_LWMEM_ALLOCATOR

  # With MQX_USE_LWMEM_ALLOCATOR, the names above are macros for these.
  - allocate: void *_lwmem_alloc(_mem_size size)
    also: [_lwmem_alloc_zero, _lwmem_alloc_system, _lwmem_alloc_system_zero]
    size: size
    error: _task_get_error()
    if: MQX_USE_LWMEM
  - allocate: void *_lwmem_alloc_align(_mem_size size, _mem_size alignment)
    also: _lwmem_alloc_system_align
    size: size
    error: _task_get_error()
    if: MQX_USE_LWMEM
  - allocate: void *_lwmem_alloc_at(_mem_size size, void *address)
    size: size
    error: _task_get_error()
    if: MQX_USE_LWMEM
  - allocate: void *_lwmem_alloc_from(_lwmem_pool_id pool, _mem_size size)
    also: [_lwmem_alloc_zero_from, _lwmem_alloc_system_from, _lwmem_alloc_system_zero_from]
    size: size
    pool: pool
    error: _task_get_error()
    if: MQX_USE_LWMEM
  - allocate: void *_lwmem_alloc_align_from(_lwmem_pool_id pool, _mem_size size, _mem_size alignment)
    also: _lwmem_alloc_system_align_from
    size: size
    pool: pool
    error: _task_get_error()
    if: MQX_USE_LWMEM
  - free: _mqx_uint _lwmem_free(void *block)
    fails: result != MQX_OK
    error: result
    if: MQX_USE_LWMEM
