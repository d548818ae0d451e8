/* Where tests start and end, for the glue of each framework. ct-cc compiles all the glue of a
   program as one unit. */
#ifndef CT_TESTS_H
#define CT_TESTS_H

#include "../include/ct.h"

#define CT_WEAK __attribute__((__weak__))

#ifdef CT_TESTS_ARE_HOSTED
enum { CT_TEST_NAME_BYTES = 4096 };
void ct_switch_test(const char *ended, const char *next);
void ct_warn_of_tests(const char *text);
#else
#ifndef CT_TEST_NAME_BYTES
#define CT_TEST_NAME_BYTES 128
#endif

#if CT_BY_TEST == 2
static void ct_test_putchar(int character);

static void ct_to_console(void *context, const void *bytes, size_t size) {
  const char *at = (const char *)bytes;
  (void)context;
  while (size--)
    ct_test_putchar(*at++);
}

static void ct_switch_test(const char *ended, const char *next) {
  (void)next;
  ct_dump_text_named(ended, ct_to_console, 0);
  ct_reset();
}
#else
/* ct-server stops at these. The assembly keeps them apart, and keeps their calls and argument. */
__attribute__((__noinline__, __used__)) void ct_test_starts(const char *name) {
  __asm__ __volatile__("" : : "r"(name) : "memory");
}
__attribute__((__noinline__, __used__)) void ct_test_ends(const char *name) {
  __asm__ __volatile__("\n" : : "r"(name) : "memory");
}

static void ct_switch_test(const char *ended, const char *next) {
  if (ended)
    ct_test_ends(ended);
  if (next)
    ct_test_starts(next);
  if (ended || next)
    ct_reset(); /* ct-server only reads, and a flag that is set shows nothing new */
}
#endif
#endif

static const char *ct_running_test;
static int ct_saw_a_test;

/* A test that another runs, as a framework's own tests do, is part of that one. */
static unsigned ct_test_depth;

static char *ct_add_to_name(char *to, const char *end, const char *text) {
  while (*text && to != end)
    *to++ = *text++;
  *to = 0;
  return to;
}

static void ct_begin_test(const char *name) {
  if (ct_test_depth++)
    return;
  ct_saw_a_test = 1;
  ct_switch_test(0, ct_running_test = name);
}

/* A name that does not fit ends in "...". */
static void ct_begin_test_of(const char *group, const char *name) {
  static char whole[CT_TEST_NAME_BYTES];
  char *const end = whole + sizeof whole - 1;
  if (!ct_test_depth &&
      ct_add_to_name(ct_add_to_name(ct_add_to_name(whole, end, group), end, "."), end, name) == end)
    ct_add_to_name(end - 3, end, "...");
  ct_begin_test(whole);
}

static void ct_end_test(void) {
  if (ct_test_depth && !--ct_test_depth)
    ct_switch_test(ct_running_test, 0);
}

#if defined(CT_TESTS_ARE_HOSTED) && defined(CT_TESTS_ARE_WRAPPED)
__attribute__((__destructor__)) static void ct_check_for_tests(void) {
  if (!ct_saw_a_test)
    ct_warn_of_tests("--by-test saw no test run; it cannot see a framework that is in one unit "
                     "with its tests, or calls that -flto has bound");
}
#endif

#endif
