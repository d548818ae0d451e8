/* Optional: reports what newlib's own code, such as getline or fclose, does with the heap, so that
   a block that crosses into it is no false leak. Compile with -DCT_WRAP_HEAP and link with
     -Wl,--wrap=_malloc_r,--wrap=_realloc_r,--wrap=_free_r
   The heap's own lock, which nests, keeps the events in the order of the calls. */
#include "ct_wrap.h"

#ifdef CT_WRAP_HEAP
struct _reent;
void __malloc_lock(struct _reent *);
void __malloc_unlock(struct _reent *);
void *__real__malloc_r(struct _reent *, size_t);
void *__real__realloc_r(struct _reent *, void *, size_t);
void __real__free_r(struct _reent *, void *);

void *__wrap__malloc_r(struct _reent *task, size_t size) {
  void *block = __real__malloc_r(task, size);
  return block ? ct_report_result(block, size, 0, CT_FOREIGN_TAG(CT_TYPE_MALLOC)) : 0;
}

void *__wrap__realloc_r(struct _reent *task, void *old, size_t size) {
  void *block;
  __malloc_lock(task);
  block = __real__realloc_r(task, old, size);
  if (block) {
    ct_report_free(block, CT_FOREIGN_TAG(CT_TYPE_FREE)); /* if it came from _malloc_r just now */
    if (block != old)
      ct_report_free(old, CT_FOREIGN_TAG(CT_TYPE_FREE));
    ct_report_result(block, size, 0, CT_FOREIGN_TAG(CT_TYPE_REALLOC));
  }
  __malloc_unlock(task);
  return block;
}

void __wrap__free_r(struct _reent *task, void *block) {
  ct_report_free(block, CT_FOREIGN_TAG(CT_TYPE_FREE));
  __real__free_r(task, block);
}
#endif
