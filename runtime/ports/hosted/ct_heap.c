/* Reports what code that was not instrumented does with the heap, so that a block that crosses
   into it or out of it is neither a false leak nor a false error.

   In a dynamically linked program these stand in front of the allocator that it would have used.
   They are weak, so an allocator in the program itself wins. A static program is compiled with
   CT_WRAP_HEAP and linked with --wrap for each. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../../src/ct_wrap.h"
#include "ct_symbols.h"
#include <errno.h>

/* Set while a wrapper, or an outer call here, reports on this thread's behalf. The compiler takes
   malloc to read no variable, hence volatile. */
static __thread volatile int ct_claimed __attribute__((tls_model("initial-exec")));

void ct_heap_claim(int claimed) { ct_claimed = claimed; }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements and parameter lists */
#ifdef CT_WRAP_HEAP
#define CT_INTERPOSE(result, name, parameters)                                                     \
  result __real_##name parameters;                                                                 \
  result __wrap_##name parameters
#define CT_NEXT(name) __real_##name
#define CT_READY(name) 1

/* A program's own allocator may lack these, and asking for one would then link the C library's
   allocator beside it. Whoever calls one has seen to it that it is there. */
#pragma weak __real_memalign
#pragma weak __real_aligned_alloc
#pragma weak __real_posix_memalign

/* The linker does not redirect calls within one object file, so some blocks may go unseen. */
int ct_heap_is_whole(void) { return 0; }
#else
#define CT_INTERPOSE(result, name, parameters)                                                     \
  static result(*ct_next_##name) parameters;                                                       \
  result name parameters __attribute__((weak, alias("ct_heap_" #name)));                           \
  static result ct_heap_##name parameters
#define CT_NEXT(name) ct_next_##name
#define CT_READY(name) (ct_next_##name || (*(void **)&ct_next_##name = ct_find_next(#name)))

static void *ct_find_next(const char *name) { return ct_find_symbol(ct_first_module(), "", name); }
#endif

/* Makes the call, and then the report unless somebody else will. */
#define CT_UNLESS_CLAIMED(call, report)                                                            \
  do {                                                                                             \
    int outer = ct_claimed;                                                                        \
    ct_claimed = 1;                                                                                \
    call;                                                                                          \
    ct_claimed = outer;                                                                            \
    if (!outer)                                                                                    \
      report;                                                                                      \
  } while (0)

static void ct_report_foreign(void *block, size_t size, int type) {
  if (block)
    ct_report_result(block, size, 0, CT_FOREIGN_TAG(type));
}

#define CT_ALLOCATOR(name, parameters, arguments, size, type)                                      \
  CT_INTERPOSE(void *, name, parameters) {                                                         \
    void *block = 0;                                                                               \
    if (CT_READY(name))                                                                            \
      CT_UNLESS_CLAIMED(block = CT_NEXT(name) arguments, ct_report_foreign(block, size, type));    \
    return block;                                                                                  \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
CT_ALLOCATOR(malloc, (size_t size), (size), size, CT_TYPE_MALLOC)
CT_ALLOCATOR(calloc, (size_t count, size_t size), (count, size), count * size, CT_TYPE_CALLOC)
CT_ALLOCATOR(memalign, (size_t align, size_t size), (align, size), size, CT_TYPE_OTHER_LIBC)
CT_ALLOCATOR(aligned_alloc, (size_t align, size_t size), (align, size), size, CT_TYPE_OTHER_LIBC)
#ifndef CT_WRAP_HEAP
CT_ALLOCATOR(valloc, (size_t size), (size), size, CT_TYPE_OTHER_LIBC)
CT_ALLOCATOR(pvalloc, (size_t size), (size), size, CT_TYPE_OTHER_LIBC)
#endif

CT_INTERPOSE(int, posix_memalign, (void **block, size_t align, size_t size)) {
  int status = ENOMEM;
  if (CT_READY(posix_memalign))
    CT_UNLESS_CLAIMED(status = CT_NEXT(posix_memalign)(block, align, size),
                      ct_report_foreign(status ? 0 : *block, size, CT_TYPE_OTHER_LIBC));
  return status;
}
/* clang-format on */

CT_INTERPOSE(void *, realloc, (void *old, size_t size)) {
  void *block;
  if (!CT_READY(realloc))
    return 0;
  if (!ct_claimed)
    ct_report_free(old, CT_FOREIGN_TAG(CT_TYPE_REALLOC));
  CT_UNLESS_CLAIMED(block = CT_NEXT(realloc)(old, size),
                    ct_report_result(block, size, old, CT_FOREIGN_TAG(CT_TYPE_REALLOC)));
  return block;
}

CT_INTERPOSE(void, free, (void *block)) {
  if (!ct_claimed)
    ct_report_free(block, CT_FOREIGN_TAG(CT_TYPE_FREE));
  if (CT_READY(free))
    CT_NEXT(free)(block);
}

#ifndef CT_WRAP_HEAP
static int ct_is_from_library(void *code, const char *library, const char *name) {
  return code == ct_find_symbol(ct_first_module(), library, name);
}

#if __SIZEOF_SIZE_T__ == 8
#define CT_SIZE_CODE "m"
#else
#define CT_SIZE_CODE "j"
#endif
void *ct_operator_new(size_t) __asm__("_Znw" CT_SIZE_CODE) __attribute__((weak));
void *ct_operator_new_array(size_t) __asm__("_Zna" CT_SIZE_CODE) __attribute__((weak));

static int ct_new_calls_malloc(void *(*form)(size_t), const char *name) {
  return !form || ct_is_from_library((void *)form, "c++.so", name);
}

/* Whether every block passes through here. Another allocator has ways in of its own. */
int ct_heap_is_whole(void) {
  return CT_READY(malloc) && ct_is_from_library((void *)ct_next_malloc, "libc.so.", "malloc") &&
         ct_find_in_module(ct_first_module(), "malloc") == (void *)ct_heap_malloc &&
         ct_new_calls_malloc(ct_operator_new, "_Znw" CT_SIZE_CODE) &&
         ct_new_calls_malloc(ct_operator_new_array, "_Zna" CT_SIZE_CODE);
}
#endif
