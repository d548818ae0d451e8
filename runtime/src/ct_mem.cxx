// The wrappers of C++'s global operators new and delete. Each calls the operator that the program
// would have called, so its own replacements stay in use. C++11 or later, with or without
// exceptions.
#include "ct_wrap.h"

// Many toolchains for boards come with no C++ library.
#if __has_include(<new>)
#include <new>
#else
namespace std {
struct nothrow_t;
enum class align_val_t : size_t;
} // namespace std
#endif

// An operator delete that took the tag as an integer would be the sized one.
struct ct_site {
  unsigned long tag;
};

namespace {

// Reports on the way out, so that a std::bad_alloc passing through counts as a failure.
struct ct_allocation {
  size_t size;
  ct_site site;
  void *block;

  __attribute__((__always_inline__)) ~ct_allocation() {
    ct_report_result(block, size, nullptr, site.tag);
  }
};

// After a constructor has thrown, the tag is the allocation's.
void ct_report_delete(void *block, ct_site site, unsigned long type) {
  ct_report_free(block, type << CT_TAG_TYPE_SHIFT | (site.tag & CT_TAG_SITE_MASK));
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations
#define CT_LIST(...) __VA_ARGS__

#define CT_NEW(form, parameters, arguments, exceptions)                                            \
  CT_OVERRIDABLE void *operator form(CT_LIST parameters, ct_site site) exceptions {                \
    ct_allocation made{size, site, nullptr};                                                       \
    return made.block = ::operator form arguments;                                                 \
  }

#define CT_DELETE(form, type, parameters, arguments)                                               \
  CT_OVERRIDABLE void operator form(CT_LIST parameters, ct_site site) noexcept {                   \
    ct_report_delete(block, site, type);                                                           \
    ::operator form arguments;                                                                     \
  }

#define CT_NEW_BOTH(...) CT_NEW(new, __VA_ARGS__) CT_NEW(new[], __VA_ARGS__)
#define CT_DELETE_BOTH(...)                                                                        \
  CT_DELETE(delete, CT_TYPE_DELETE, __VA_ARGS__)                                                   \
  CT_DELETE(delete[], CT_TYPE_DELETE_ARRAY, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

// <new> may be a stub, as in Zephyr, and declares the sized forms only under -fsized-deallocation.
void *operator new(size_t, const std::nothrow_t &) noexcept;
void *operator new[](size_t, const std::nothrow_t &) noexcept;
void operator delete(void *, const std::nothrow_t &) noexcept;
void operator delete[](void *, const std::nothrow_t &) noexcept;
void operator delete(void *, size_t) noexcept;
void operator delete[](void *, size_t) noexcept;

// clang-format off
CT_NEW_BOTH((size_t size), (size), noexcept(false))
CT_NEW_BOTH((size_t size, const std::nothrow_t &quiet), (size, quiet), noexcept)
CT_DELETE_BOTH((void *block), (block))
CT_DELETE_BOTH((void *block, size_t size), (block, size))
CT_DELETE_BOTH((void *block, const std::nothrow_t &quiet), (block, quiet))

#ifdef __cpp_aligned_new
void *operator new(size_t, std::align_val_t, const std::nothrow_t &) noexcept;
void *operator new[](size_t, std::align_val_t, const std::nothrow_t &) noexcept;
void operator delete(void *, std::align_val_t, const std::nothrow_t &) noexcept;
void operator delete[](void *, std::align_val_t, const std::nothrow_t &) noexcept;
void operator delete(void *, size_t, std::align_val_t) noexcept;
void operator delete[](void *, size_t, std::align_val_t) noexcept;

CT_NEW_BOTH((size_t size, std::align_val_t align), (size, align), noexcept(false))
CT_NEW_BOTH((size_t size, std::align_val_t align, const std::nothrow_t &quiet),
            (size, align, quiet), noexcept)
CT_DELETE_BOTH((void *block, std::align_val_t align), (block, align))
CT_DELETE_BOTH((void *block, size_t size, std::align_val_t align), (block, size, align))
CT_DELETE_BOTH((void *block, std::align_val_t align, const std::nothrow_t &quiet),
               (block, align, quiet))
#endif
// clang-format on

// Called before the destructor of a delete expression, and on entry to a program's own operator.
extern "C" CT_OVERRIDABLE void ct_release(const volatile void *block, unsigned long tag) {
  ct_report_free(block, tag & ~CT_TAG_CLASS_MASK ? tag : CT_TYPE_DELETE << CT_TAG_TYPE_SHIFT);
}

// A free of nothing, before a placement form runs. What was allocated until then is not its
// storage.
extern "C" CT_OVERRIDABLE void ct_placing(unsigned long tag) {
  ct_freed(CT_TAG_FREE | (tag & ~CT_TAG_CLASS_MASK), 0, nullptr);
}

// Called as a program's own operator new returns, and by the wrappers of its placement forms.
extern "C" CT_OVERRIDABLE void ct_obtained(void *block, size_t size, unsigned long tag) {
  ct_report_result(block, size, nullptr, tag);
}

// On bare metal nothing else sees what library code, such as std::unique_ptr, deletes. The
// library's other forms of delete all end in these two, and its new takes its blocks from malloc.
#if !defined(__linux__) && !defined(CT_KEEP_LIBRARY_DELETE)
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsized-deallocation"
#endif
extern "C" void free(void *);

CT_OVERRIDABLE void operator delete(void *block) noexcept {
  ct_release(block, CT_FOREIGN_SITE);
  free(block);
}

#ifdef __cpp_aligned_new
CT_OVERRIDABLE void operator delete(void *block, std::align_val_t) noexcept {
  ct_release(block, CT_FOREIGN_SITE);
  free(block);
}
#endif
#endif
