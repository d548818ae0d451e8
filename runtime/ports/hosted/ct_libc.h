/* The few services that only the C library can give. They are looked up in the shared library
   itself, past whatever the program or a sanitizer has put in front of it. A static program has
   them under names that are reserved to the library. */
#ifndef CT_LIBC_H
#define CT_LIBC_H

#include "ct_kernel.h"
#include "ct_symbols.h"
#include <sys/auxv.h>

/* <unistd.h> and the rest declare few of these. */
unsigned long __getauxval(unsigned long);
int __cxa_atexit(void (*)(void *), void *, void *);
int __register_atfork(void (*)(void), void (*)(void), void (*)(void), void *);
int __sigaction(int, const struct sigaction *, struct sigaction *);
int __backtrace(void **, int);
int __pthread_key_create(unsigned *, void (*)(void *));

/* The shared library does not offer these names, and a static program with threads has them. */
int __pthread_setspecific(unsigned, const void *) __attribute((weak));
int __pthread_setcancelstate(int, int *) __attribute((weak));

#ifdef __TINYC__
/* Its linker copies a variable under one of its names only. So this asks for none, and looks
   up the one that the C library uses. */
static char **ct_environment(void) {
  void *variable = ct_find_in_module(ct_first_module(), "__environ");
  if (!variable)
    variable = ct_find_symbol(ct_first_module(), "libc.so.", "__environ");
  return variable ? *(char ***)variable : 0;
}
#else
extern char **__environ;
#define ct_environment() __environ
#endif

static struct {
  unsigned long (*getauxval)(unsigned long);
  int (*cxa_atexit)(void (*)(void *), void *, void *);
  int (*register_atfork)(void (*)(void), void (*)(void), void (*)(void), void *);
  int (*sigaction)(int, const struct sigaction *, struct sigaction *);
  int (*backtrace)(void **, int);
  int (*key_create)(unsigned *, void (*)(void *));

  /* These may be null in a static program. */
  int (*setspecific)(unsigned, const void *);
  int (*setcancelstate)(int, int *);
  int (*key_delete)(unsigned);
  void (*cxa_finalize)(void *);
  int *(*errno_location)(void);
  int (*iterate_phdr)(int (*)(struct dl_phdr_info *, size_t, void *), void *);
} ct_libc;

static void *ct_from_libc(const char *name, void *otherwise) {
  void *found = ct_find_symbol(ct_first_module(), "libc.so.", name);
  if (!found)
    found = ct_find_symbol(ct_first_module(), "libpthread.so.", name); /* before glibc 2.34 */
  return found ? found : otherwise;
}

#define CT_FIND(field, name, otherwise) (ct_libc.field = ct_from_libc(name, (void *)(otherwise)))

static void ct_find_libc(void) {
  CT_FIND(getauxval, "getauxval", __getauxval);
  CT_FIND(cxa_atexit, "__cxa_atexit", __cxa_atexit);
  CT_FIND(register_atfork, "__register_atfork", __register_atfork);
  CT_FIND(sigaction, "sigaction", __sigaction);
  CT_FIND(backtrace, "backtrace", __backtrace);
  CT_FIND(key_create, "pthread_key_create", __pthread_key_create);
  CT_FIND(setspecific, "pthread_setspecific", __pthread_setspecific);
  CT_FIND(setcancelstate, "pthread_setcancelstate", __pthread_setcancelstate);
  CT_FIND(key_delete, "pthread_key_delete", 0);
  CT_FIND(cxa_finalize, "__cxa_finalize", 0);
  CT_FIND(errno_location, "__errno_location", 0);
  CT_FIND(iterate_phdr, "dl_iterate_phdr", 0);
}

static size_t ct_page_size(void) { return ct_libc.getauxval(AT_PAGESZ); }

/* `prefix` is a variable's name and "=". Null if it is not set. */
static const char *ct_setting(const char *prefix) {
  const char *value = 0;
  char **entry;
  for (entry = ct_environment(); entry && *entry && !value; ++entry)
    value = ct_after(*entry, prefix);
  return value;
}

#endif
