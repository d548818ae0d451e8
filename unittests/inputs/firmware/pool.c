/* An allocator for portable.c, with one wrapper that sends tags and one that sends an event. */
#include "ct_hooks.h"

static char pool[64];
static unsigned long used;

void *_mem_alloc(unsigned long size) { return pool + (used += size) - size; }

unsigned long _mem_free(void *block) { return block == 0; }

void *ct_rtos_mem_alloc(unsigned long size, _ct_tag_t tag) {
  void *block = _mem_alloc(size);
  ct_allocated(tag, 0, block, size);
  return block;
}

unsigned long ct_rtos_mem_free(void *block, _ct_tag_t tag) {
  __ct_data_tag__(0);
  __ct_data_tag__((__UINTPTR_TYPE__)block);
  __ct_ctrl_tag__(tag);
  return _mem_free(block);
}
