/* Unity and its fixture, through the linker's --wrap. A failing test jumps back into the function
   that is wrapped, never past it. */
#include "ct_tests.h"

#if CT_BY_TEST == 2 && !defined(CT_TESTS_ARE_HOSTED)
#include "unity.h"
static void ct_test_putchar(int character) { UNITY_OUTPUT_CHAR(character); }
#endif

typedef void ct_unity_step(void);

/* How the state starts in every version. */
extern struct {
  const char *file, *test;
} ct_unity __asm__("Unity") CT_WEAK;

void __real_UnityBegin(const char *file) CT_WEAK;
void __real_UnityConcludeTest(void) CT_WEAK;
void __real_UnityDefaultTestRun(ct_unity_step *test, const char *name, int line) CT_WEAK;
void __real_UnityTestRunner(ct_unity_step *set_up, ct_unity_step *test, ct_unity_step *tear_down,
                            const char *title, const char *group, const char *name,
                            const char *file, unsigned line) CT_WEAK;

void __wrap_UnityDefaultTestRun(ct_unity_step *test, const char *name, int line) {
  ct_begin_test(name);
  __real_UnityDefaultTestRun(test, name, line);
  ct_end_test();
}

/* A generated runner calls nothing of Unity's as a test starts, but it names the test before it
   calls setUp. */
static const char *ct_concluded_test;
static int ct_began_at_set_up;

#ifdef CT_WRAPS_SET_UP
void __real_setUp(void);

void __wrap_setUp(void) {
  if (!ct_test_depth && ct_unity.test && ct_unity.test != ct_concluded_test) {
    ct_began_at_set_up = 1;
    ct_begin_test(ct_unity.test);
  }
  __real_setUp();
}
#endif

/* Where that call is out of sight, tests follow on from each other, and the first from here. */
void __wrap_UnityBegin(const char *file) {
  __real_UnityBegin(file);
  if (!ct_test_depth)
    ct_switch_test(0, 0);
}

void __wrap_UnityConcludeTest(void) {
  const char *name = ct_unity.test;
  __real_UnityConcludeTest();
  ct_concluded_test = name;
  if (ct_began_at_set_up && ct_test_depth == 1) {
    ct_began_at_set_up = 0;
    ct_end_test();
  } else if (!ct_test_depth) {
    ct_saw_a_test = 1;
    ct_switch_test(name, 0);
  }
}

static struct {
  ct_unity_step *set_up;
  const char *group, *name;
} ct_fixture;

/* Only a test that the filters select comes this far. */
static void ct_set_fixture_up(void) {
  ct_begin_test_of(ct_fixture.group, ct_fixture.name);
  ct_fixture.set_up();
}

void __wrap_UnityTestRunner(ct_unity_step *set_up, ct_unity_step *test, ct_unity_step *tear_down,
                            const char *title, const char *group, const char *name,
                            const char *file, unsigned line) {
  const unsigned depth = ct_test_depth;
  ct_fixture.set_up = set_up;
  ct_fixture.group = group;
  ct_fixture.name = name;
  __real_UnityTestRunner(ct_set_fixture_up, test, tear_down, title, group, name, file, line);
  if (ct_test_depth != depth)
    ct_end_test();
}
