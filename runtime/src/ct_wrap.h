/* What the built-in wrappers share. With -DCT_ONE_WRAPPER and, say, -DCT_ONLY_STRDUP, a file of
   wrappers holds that one alone, and so refers to no other allocator. */
#ifndef CT_WRAP_H
#define CT_WRAP_H

#include "../include/ct_hooks.h"
#include "../include/ct_wire.h"
#include <stddef.h>

/* A wrapper of the same name in the user's code takes its place. */
#if defined(__GNUC__) || defined(__TINYC__)
#define CT_OVERRIDABLE __attribute((__weak__))
#else
#define CT_OVERRIDABLE
#endif

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__linux__) && defined(__GNUC__)
/* Tells ct_heap.c, if it is there, that this thread's wrapper reports the call itself. */
void ct_heap_claim(int claimed) __attribute__((__weak__));
#define CT_CLAIM(claimed) (ct_heap_claim ? ct_heap_claim(claimed) : (void)0)
#else
#define CT_CLAIM(claimed) ((void)0)
#endif

#define CT_FOREIGN_TAG(type)                                                                       \
  (CT_TAG_ALLOCATE | (unsigned long)(type) << CT_TAG_TYPE_SHIFT | CT_FOREIGN_SITE)

/* Makes the wrapped call. */
#define CT_ORIGINAL(call) (CT_CLAIM(1), (void)(call), CT_CLAIM(0))

/* A free at the site and of the type that `tag` has, whatever its class. */
CT_INLINE void ct_report_free(const volatile void *block, unsigned long tag) {
  if (block)
    ct_freed(CT_TAG_FREE | (tag & ~CT_TAG_CLASS_MASK), 0, block);
}

/* Null is a failure unless nothing was asked for. `old` is the block that a realloc then keeps. */
CT_INLINE void *ct_report_result(void *block, size_t size, const void *old, unsigned long tag) {
  if (block)
    ct_allocated(tag, 0, block, size);
  else if (size)
    ct_memory_error(tag, NOT_ENOUGH_MEMORY, old, size);
  return block;
}

/* A product that overflows is shown as the largest size. */
CT_INLINE size_t ct_array_size(size_t count, size_t size) {
  return size && count > (size_t)-1 / size ? (size_t)-1 : count * size;
}

#ifdef __cplusplus
}
#endif

#endif
