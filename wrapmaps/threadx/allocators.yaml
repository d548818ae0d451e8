# Each tx_ name is a macro for one of three functions, by the level of error checking.
include: tx_api.h
errors:
  0x01: TX_DELETED
  0x02: TX_POOL_ERROR
  0x03: TX_PTR_ERROR
  0x04: TX_WAIT_ERROR
  0x05: TX_SIZE_ERROR
  0x10: TX_NO_MEMORY
  0x13: TX_CALLER_ERROR
  0x1a: TX_WAIT_ABORTED
functions:
  - allocate: UINT _tx_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait)
    out: block
    size: size
    pool: pool
    fails: result != TX_SUCCESS
    error: result
    also:
      _txe_byte_allocate: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_byte_allocate: defined(TX_ENABLE_MULTI_ERROR_CHECKING)
  - free: UINT _tx_byte_release(VOID *block)
    fails: result != TX_SUCCESS
    error: result
    also:
      _txe_byte_release: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_byte_release: defined(TX_ENABLE_MULTI_ERROR_CHECKING)
  - destroy: UINT _tx_byte_pool_delete(TX_BYTE_POOL *pool)
    pool: pool
    type: 14
    also:
      _txe_byte_pool_delete: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_byte_pool_delete: defined(TX_ENABLE_MULTI_ERROR_CHECKING)

  - allocate: UINT _tx_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait)
    out: block
    size: "result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size"
    pool: pool
    fails: result != TX_SUCCESS
    error: result
    type: 12
    also:
      _txe_block_allocate: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_block_allocate: defined(TX_ENABLE_MULTI_ERROR_CHECKING)
  - free: UINT _tx_block_release(VOID *block)
    fails: result != TX_SUCCESS
    error: result
    type: 13
    also:
      _txe_block_release: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_block_release: defined(TX_ENABLE_MULTI_ERROR_CHECKING)
  - destroy: UINT _tx_block_pool_delete(TX_BLOCK_POOL *pool)
    pool: pool
    type: 14
    also:
      _txe_block_pool_delete: "!defined(TX_DISABLE_ERROR_CHECKING)"
      _txr_block_pool_delete: defined(TX_ENABLE_MULTI_ERROR_CHECKING)

blocking: [
  _tx_mutex_get, _txe_mutex_get, _txr_mutex_get,
  _tx_semaphore_get, _txe_semaphore_get, _txr_semaphore_get,
  _tx_queue_send, _txe_queue_send, _txr_queue_send,
  _tx_queue_front_send, _txe_queue_front_send, _txr_queue_front_send,
  _tx_queue_receive, _txe_queue_receive, _txr_queue_receive,
  _tx_event_flags_get, _txe_event_flags_get, _txr_event_flags_get,
  _tx_block_allocate, _txe_block_allocate, _txr_block_allocate,
  _tx_byte_allocate, _txe_byte_allocate, _txr_byte_allocate,
  _tx_thread_sleep]
