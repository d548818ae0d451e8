/* The wrappers of the C library's other allocators. A small library lacks some of these: compile
   with -ffunction-sections and link with --gc-sections, so that only those in use are needed. */
#include "ct_wrap.h"

char *strdup(const char *);
char *strndup(const char *, size_t);
void *aligned_alloc(size_t, size_t);
void *memalign(size_t, size_t);
int posix_memalign(void **, size_t, size_t);
void *reallocarray(void *, size_t, size_t);

/* With its terminator. Volatile, or the loop becomes a call to strlen, which may be a mock. */
CT_INLINE size_t ct_text_size(const volatile char *text, size_t limit) {
  size_t length = 0;
  while (length != limit && text[length])
    ++length;
  return length + 1;
}

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_STRDUP)
CT_OVERRIDABLE char *ct_strdup(const char *text, unsigned long tag) {
  char *copy;
  CT_ORIGINAL(copy = strdup(text));
  return (char *)ct_report_result(copy, ct_text_size(text, (size_t)-1), 0, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_STRNDUP)
CT_OVERRIDABLE char *ct_strndup(const char *text, size_t limit, unsigned long tag) {
  char *copy;
  CT_ORIGINAL(copy = strndup(text, limit));
  return (char *)ct_report_result(copy, ct_text_size(text, limit), 0, tag);
}
#endif

/* A call that is refused for its alignment has not run out of memory. */
CT_INLINE void *ct_report_aligned(void *block, size_t alignment, size_t size, unsigned long tag) {
  if (!block && (!alignment || alignment & (alignment - 1)))
    return 0;
  return ct_report_result(block, size, 0, tag);
}

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_ALIGNED_ALLOC)
CT_OVERRIDABLE void *ct_aligned_alloc(size_t alignment, size_t size, unsigned long tag) {
  void *block;
  CT_ORIGINAL(block = aligned_alloc(alignment, size));
  return ct_report_aligned(block, alignment, size, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_MEMALIGN)
CT_OVERRIDABLE void *ct_memalign(size_t alignment, size_t size, unsigned long tag) {
  void *block;
  CT_ORIGINAL(block = memalign(alignment, size));
  return ct_report_aligned(block, alignment, size, tag);
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_POSIX_MEMALIGN)
CT_OVERRIDABLE int ct_posix_memalign(void **block, size_t alignment, size_t size,
                                     unsigned long tag) {
  int status;
  CT_ORIGINAL(status = posix_memalign(block, alignment, size));
  if (!status || alignment >= sizeof(void *))
    ct_report_aligned(status ? 0 : *block, alignment, size, tag);
  return status;
}
#endif

#if !defined(CT_ONE_WRAPPER) || defined(CT_ONLY_REALLOCARRAY)
CT_OVERRIDABLE void *ct_reallocarray(void *old, size_t count, size_t size, unsigned long tag) {
  void *block;
  ct_report_free(old, tag);
  CT_ORIGINAL(block = reallocarray(old, count, size));
  return ct_report_result(block, ct_array_size(count, size), block ? 0 : old, tag);
}
#endif
