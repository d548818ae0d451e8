/* GoogleTest, through a listener. A link has no path to its headers, so the listener is laid out
   by hand, as the Itanium C++ ABI has it, in a way that fits each version. */
#include "ct_tests.h"

#if CT_BY_TEST == 2 && !defined(CT_TESTS_ARE_HOSTED)
#include <stdio.h>
static void ct_test_putchar(int character) { putchar(character); }
#endif

/* How a TestInfo starts: with two of libstdc++'s strings. */
struct ct_test_info {
  struct {
    const char *text;
    size_t size;
    char room[16];
  } suite, name;
};

void *ct_unit_test(void) __asm__("_ZN7testing8UnitTest11GetInstanceEv") CT_WEAK;
void *ct_listeners(void *) __asm__("_ZN7testing8UnitTest9listenersEv") CT_WEAK;
const void *ct_current_test(void *) __asm__("_ZNK7testing8UnitTest17current_test_infoEv") CT_WEAK;
void ct_add_listener(void *, void *) __asm__(
    "_ZN7testing18TestEventListeners6AppendEPNS_17TestEventListenerE") CT_WEAK;
void ct_with_known_strings(void) __asm__("_ZNK7testing7Message9GetStringB5cxx11Ev") CT_WEAK;
extern const char ct_listener_type[] __asm__("_ZTIN7testing17TestEventListenerE") CT_WEAK;

static const struct ct_test_info *ct_started;
static int ct_has_legacy_event;

static void ct_on_nothing(void *listener, const void *subject) { (void)listener, (void)subject; }

/* Once a test has started, only OnTestEnd is about its TestInfo. */
static void ct_on_later_event(void *listener, const void *subject) {
  (void)listener;
  if (subject != ct_started)
    return;
  ct_started = 0;
  ct_end_test();
}

/* OnTestStart, or else OnTestCaseStart, and then the next is OnTestStart. No other event may ask
   for the current test: OnTestPartResult comes with its lock held. */
static void ct_on_sixth_event(void *listener, const void *subject) {
  (void)listener;
  if (subject != ct_current_test(ct_unit_test())) {
    ct_has_legacy_event = 1;
    return;
  }
  ct_started = (const struct ct_test_info *)subject;
  ct_begin_test_of(ct_started->suite.text, ct_started->name.text);
}

static void ct_on_seventh_event(void *listener, const void *subject) {
  if (ct_has_legacy_event)
    ct_on_sixth_event(listener, subject);
}

enum { CT_DESTRUCTORS = 2, CT_SIXTH_EVENT = CT_DESTRUCTORS + 5, CT_MOST_METHODS = 32 };

static struct {
  ptrdiff_t offset_to_top;
  const void *type;
  void (*methods[CT_MOST_METHODS])(void *, const void *);
} ct_listener_class;

/* Returns whether it knows this build of GoogleTest. */
static int ct_listen(void) {
  static const void *listener;
  unsigned index;
  if (!ct_unit_test || !ct_listeners || !ct_current_test || !ct_add_listener ||
      !ct_with_known_strings)
    return 0;
  for (index = 0; index != CT_MOST_METHODS; ++index)
    ct_listener_class.methods[index] = index < CT_SIXTH_EVENT ? ct_on_nothing : ct_on_later_event;
  ct_listener_class.methods[CT_SIXTH_EVENT] = ct_on_sixth_event;
  ct_listener_class.methods[CT_SIXTH_EVENT + 1] = ct_on_seventh_event;
  ct_listener_class.type = ct_listener_type;
  listener = ct_listener_class.methods;
  ct_add_listener(ct_listeners(ct_unit_test()), &listener);
  return 1;
}

#ifdef CT_TESTS_ARE_HOSTED
/* The value of the last argument that starts with `prefix`, or null. */
static const char *ct_flag_value(char **arguments, const char *prefix) {
  const char *found = 0;
  for (; *arguments; ++arguments) {
    const char *at = *arguments, *wanted = prefix;
    while (*wanted && *at == *wanted)
      ++at, ++wanted;
    found = *wanted ? found : at;
  }
  return found;
}

/* The child of a "threadsafe" death test is a new run of the program, which tells no listener. */
__attribute__((__constructor__)) static void ct_join_googletest(int count, char **arguments) {
  const char *filter = ct_flag_value(arguments, "--gtest_filter=");
  (void)count;
  if (!ct_unit_test)
    return;
  if (filter && ct_flag_value(arguments, "--gtest_internal_run_death_test="))
    ct_begin_test(filter);
  else if (!ct_listen())
    ct_warn_of_tests("--by-test does not understand this build of GoogleTest, so its tests are not "
                     "named; it takes 1.8 or later, with libstdc++ and its C++11 strings");
}
#else
/* A board has no way to warn, so ct-cc checks the build as it links. */
__attribute__((__constructor__)) static void ct_join_googletest(void) { ct_listen(); }
#endif
