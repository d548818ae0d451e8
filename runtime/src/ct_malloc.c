/* The wrappers of ISO C's allocators. Sending an event leaves errno alone. */
#include "ct_wrap.h"

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_MALLOC)
CT_OVERRIDABLE void *ct_malloc(size_t size, unsigned long tag) {
  void *block;
  CT_ORIGINAL(block = malloc(size));
  return ct_report_result(block, size, 0, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_CALLOC)
CT_OVERRIDABLE void *ct_calloc(size_t count, size_t size, unsigned long tag) {
  void *block;
  CT_ORIGINAL(block = calloc(count, size));
  return ct_report_result(block, ct_array_size(count, size), 0, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_REALLOC)
/* The free goes first, before another task can be given the address. An error cancels it. */
CT_OVERRIDABLE void *ct_realloc(void *old, size_t size, unsigned long tag) {
  void *block;
  ct_report_free(old, tag);
  CT_ORIGINAL(block = realloc(old, size));
  return ct_report_result(block, size, block ? 0 : old, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_FREE)
CT_OVERRIDABLE void ct_free(void *block, unsigned long tag) {
  ct_report_free(block, tag);
  CT_ORIGINAL(free(block));
}
#endif
