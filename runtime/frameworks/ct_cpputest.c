/* CppUTest, through the linker's --wrap of runOneTest in each test's table of methods. Nothing
   is allocated, so its leak detector sees nothing. */
#include "ct_tests.h"

#if CT_BY_TEST == 2 && !defined(CT_TESTS_ARE_HOSTED)
extern int (*PlatformSpecificPutchar)(int) CT_WEAK; /* up to 4.0 */
extern void (*PlatformSpecificFPuts)(const char *, void *) CT_WEAK;
extern void *PlatformSpecificStdOut CT_WEAK;

static void ct_test_putchar(int character) {
  const char text[2] = {(char)character, 0};
  if (&PlatformSpecificStdOut)
    PlatformSpecificFPuts(text, PlatformSpecificStdOut);
  else
    PlatformSpecificPutchar(character);
}
#endif

/* How a UtestShell starts. Its getName would allocate. */
struct ct_shell {
  const void *methods;
  const char *group, *name;
};

#define CT_WRAP_RUN(method)                                                                        \
  void __real_##method(struct ct_shell *, void *, void *) CT_WEAK;                                 \
  void __wrap_##method(struct ct_shell *test, void *plugins, void *result) {                       \
    ct_begin_test_of(test->group, test->name);                                                     \
    __real_##method(test, plugins, result);                                                        \
    ct_end_test();                                                                                 \
  }

CT_WRAP_RUN(_ZN10UtestShell10runOneTestEP10TestPluginR10TestResult)
CT_WRAP_RUN(_ZN17IgnoredUtestShell10runOneTestEP10TestPluginR10TestResult)
