/* As much of Zephyr as the port meets. */
#ifndef ZEPHYR_KERNEL_H
#define ZEPHYR_KERNEL_H

#include <stddef.h>
#include <stdint.h>

typedef int k_timeout_t;
struct k_heap;
struct k_mem_slab {
  struct {
    size_t block_size;
  } info;
};
struct k_thread {
  const char *name;
};
extern struct kernel {
  struct {
    struct k_thread *current;
  } cpus[1];
} _kernel;

void *k_malloc(size_t size);
uint32_t k_cycle_get_32(void);
const char *k_thread_name_get(struct k_thread *thread);
void kernel_create(struct k_thread *thread);
void kernel_name(struct k_thread *thread, const char *name);
void kernel_switch(struct k_thread *thread);
void kernel_abort(struct k_thread *thread);

#include "tracing_user.h"

#endif
