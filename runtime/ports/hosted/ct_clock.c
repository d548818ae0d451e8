/* Time: the processor's counter where its rate is constant, else the monotonic clock. */
#include "ct_process.h"

enum { CT_NANOSECONDS = 1000000000, CT_CALIBRATION_NS = 200000 };

/* The kernel's, from the vDSO, or null. */
static int (*ct_kernel_clock)(int, struct ct_time *);

/* Its module is linux-vdso.so.1, linux-gate.so.1 or the like. */
static void *ct_find_kernel_clock(void) {
#if defined(__powerpc64__) && _CALL_ELF != 2
  return 0; /* it has no function descriptors */
#else
  void *found = ct_find_symbol(ct_first_module(), "linux-", "__vdso_clock_gettime");
  return found ? found : ct_find_symbol(ct_first_module(), "linux-", "__kernel_clock_gettime");
#endif
}

/* A static program may list its modules only once its constructors have run. */
CT_INLINE void ct_settle_clock(void) {
  static int settled;
  if (!settled && ct_first_module()) {
    ct_kernel_clock = ct_find_kernel_clock();
    settled = ct_kernel_clock || ct_is_loaded;
  }
}

static uint64_t ct_nanoseconds(void) {
  struct ct_time now;
  ct_settle_clock();
  now.seconds = now.nanoseconds = 0;
  if (!ct_kernel_clock || ct_kernel_clock(CLOCK_MONOTONIC, &now))
    CT_SYSTEM(clock_gettime, CLOCK_MONOTONIC, &now);
  return (uint64_t)now.seconds * CT_NANOSECONDS + (uint64_t)now.nanoseconds;
}

#if defined(__x86_64__) && !defined(__TINYC__)
#include <cpuid.h>

CT_INLINE uint64_t ct_now(void) {
  return ct_process->uses_cycles ? __builtin_ia32_rdtsc() : ct_nanoseconds();
}

/* Both clocks at one moment: the tightest of a few tries, as the thread may be preempted. */
static uint64_t ct_read_both(uint64_t *cycles) {
  uint64_t tightest = UINT64_MAX, nanoseconds = 0;
  int attempt;
  for (attempt = 0; attempt != 4; ++attempt) {
    uint64_t before = __builtin_ia32_rdtsc(), now = ct_nanoseconds();
    uint64_t width = __builtin_ia32_rdtsc() - before;
    if (width < tightest) {
      tightest = width;
      nanoseconds = now;
      *cycles = before + width / 2;
    }
  }
  return nanoseconds;
}

/* Returns its ticks a second. */
static uint64_t ct_choose_clock(void) {
  enum { CT_INVARIANT_TSC = 1 << 8 };
  unsigned unused, power;
  uint64_t start, elapsed, first = 0, last = 0;
  if (!__get_cpuid(0x80000007, &unused, &unused, &unused, &power) || !(power & CT_INVARIANT_TSC))
    return CT_NANOSECONDS;
  start = ct_read_both(&first);
  do
    elapsed = ct_read_both(&last) - start;
  while (elapsed < CT_CALIBRATION_NS && last - first < CT_NANOSECONDS);
  if (elapsed < CT_CALIBRATION_NS) /* the monotonic clock stands still */
    return CT_NANOSECONDS;
  ct_process->uses_cycles = 1;
  /* In whole numbers, as floating point would raise the program's exception flags. */
  for (last -= first; last > ~(uint64_t)0 / CT_NANOSECONDS && elapsed > 1; last /= 2)
    elapsed /= 2;
  return last * CT_NANOSECONDS / elapsed;
}
#else
#define ct_now ct_nanoseconds
#define ct_choose_clock() ((uint64_t)CT_NANOSECONDS)
#endif
