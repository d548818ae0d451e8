/* Pools of blocks of one size each, behind _mem_alloc and _mem_free. */
#include "internal.h"

struct pool {
  char *blocks;
  size_t block_size;
  unsigned block_count;
  uint32_t in_use; /* a bit for each block */
};

static uint64_t small[16][32 / 8], medium[4][128 / 8], large[6][1024 / 8];

#define POOL(blocks) {(char *)(blocks), sizeof *(blocks), sizeof(blocks) / sizeof *(blocks), 0}
static struct pool pools[] = {POOL(small), POOL(medium), POOL(large)};
#define POOLS_END (pools + sizeof pools / sizeof *pools)

static void *take_block(struct pool *pool) {
  for (unsigned index = 0; index < pool->block_count; index++)
    if (!(pool->in_use >> index & 1)) {
      pool->in_use |= 1u << index;
      return pool->blocks + index * pool->block_size;
    }
  return NULL;
}

static struct pool *pool_of(const void *block) {
  for (struct pool *pool = pools; pool != POOLS_END; pool++) {
    uintptr_t offset = (uintptr_t)block - (uintptr_t)pool->blocks;
    if (offset < pool->block_count * pool->block_size && offset % pool->block_size == 0)
      return pool;
  }
  return NULL;
}

void *_mem_alloc(size_t size) {
  void *block = NULL;
  uint32_t state = cpu_lock();
  for (struct pool *pool = pools; !block && pool != POOLS_END; pool++)
    if (size <= pool->block_size)
      block = take_block(pool);
  cpu_unlock(state);
  return block;
}

enum mem_status _mem_free(void *block) {
  struct pool *pool = pool_of(block);
  if (!pool)
    return MEM_NOT_A_BLOCK;
  uint32_t bit = 1u << (size_t)((char *)block - pool->blocks) / pool->block_size;
  uint32_t state = cpu_lock();
  enum mem_status status = pool->in_use & bit ? MEM_OK : MEM_NOT_IN_USE;
  pool->in_use &= ~bit;
  cpu_unlock(state);
  return status;
}
