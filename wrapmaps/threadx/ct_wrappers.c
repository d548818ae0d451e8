/* Generated from allocators.yaml by ct-instrument; edit that file instead. */
/* clang-format off */
#include "tx_api.h"

#include "ct_hooks.h"

UINT (_tx_byte_allocate)(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait);
UINT ct_rtos_tx_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_tx_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_tx_byte_allocate)(pool, block, size, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)size);
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)size);
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_byte_allocate)(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait);
UINT ct_rtos_txe_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_txe_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_txe_byte_allocate)(pool, block, size, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)size);
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)size);
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_byte_allocate)(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait);
UINT ct_rtos_txr_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_txr_byte_allocate(TX_BYTE_POOL *pool, VOID **block, ULONG size, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_txr_byte_allocate)(pool, block, size, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)size);
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)size);
  return result;
}
#endif

UINT (_tx_byte_release)(VOID *block);
UINT ct_rtos_tx_byte_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_tx_byte_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_tx_byte_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_byte_release)(VOID *block);
UINT ct_rtos_txe_byte_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_txe_byte_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_txe_byte_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_byte_release)(VOID *block);
UINT ct_rtos_txr_byte_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_txr_byte_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_txr_byte_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif

UINT (_tx_byte_pool_delete)(TX_BYTE_POOL *pool);
UINT ct_rtos_tx_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_tx_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_tx_byte_pool_delete)(pool);
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_byte_pool_delete)(TX_BYTE_POOL *pool);
UINT ct_rtos_txe_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_txe_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_txe_byte_pool_delete)(pool);
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_byte_pool_delete)(TX_BYTE_POOL *pool);
UINT ct_rtos_txr_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_txr_byte_pool_delete(TX_BYTE_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_txr_byte_pool_delete)(pool);
  return result;
}
#endif

UINT (_tx_block_allocate)(TX_BLOCK_POOL *pool, VOID **block, ULONG wait);
UINT ct_rtos_tx_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_tx_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_tx_block_allocate)(pool, block, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_block_allocate)(TX_BLOCK_POOL *pool, VOID **block, ULONG wait);
UINT ct_rtos_txe_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_txe_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_txe_block_allocate)(pool, block, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_block_allocate)(TX_BLOCK_POOL *pool, VOID **block, ULONG wait);
UINT ct_rtos_txr_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag);
UINT ct_rtos_txr_block_allocate(TX_BLOCK_POOL *pool, VOID **block, ULONG wait, _ct_tag_t ct_tag) {
  UINT result;
  result = (_txr_block_allocate)(pool, block, wait);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, 0, (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  else
    ct_allocated(ct_tag, (_ct_tag_t)pool, (const void *)(*block), (_ct_tag_t)(result == TX_POOL_ERROR ? 0 : pool->tx_block_pool_block_size));
  return result;
}
#endif

UINT (_tx_block_release)(VOID *block);
UINT ct_rtos_tx_block_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_tx_block_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_tx_block_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_block_release)(VOID *block);
UINT ct_rtos_txe_block_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_txe_block_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_txe_block_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_block_release)(VOID *block);
UINT ct_rtos_txr_block_release(VOID *block, _ct_tag_t ct_tag);
UINT ct_rtos_txr_block_release(VOID *block, _ct_tag_t ct_tag) {
  UINT result;
  ct_freed(ct_tag, 0, (const void *)block);
  result = (_txr_block_release)(block);
  if (result != TX_SUCCESS)
    ct_memory_error(ct_tag, (_ct_tag_t)result, (const void *)block, 0);
  return result;
}
#endif

UINT (_tx_block_pool_delete)(TX_BLOCK_POOL *pool);
UINT ct_rtos_tx_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_tx_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_tx_block_pool_delete)(pool);
  return result;
}

#if !defined(TX_DISABLE_ERROR_CHECKING)
UINT (_txe_block_pool_delete)(TX_BLOCK_POOL *pool);
UINT ct_rtos_txe_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_txe_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_txe_block_pool_delete)(pool);
  return result;
}
#endif

#if defined(TX_ENABLE_MULTI_ERROR_CHECKING)
UINT (_txr_block_pool_delete)(TX_BLOCK_POOL *pool);
UINT ct_rtos_txr_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag);
UINT ct_rtos_txr_block_pool_delete(TX_BLOCK_POOL *pool, _ct_tag_t ct_tag) {
  UINT result;
  (void)ct_tag;
  ct_heap_end((_ct_tag_t)pool);
  result = (_txr_block_pool_delete)(pool);
  return result;
}
#endif
