/* Linked into an x86-64 program, this steps through it from before its own constructors. After $STEPS of the
   program's own instructions it writes their addresses to standard error, and dies. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ucontext.h>
#include <unistd.h>

enum { MOST_CODE = 1 << 22, TRAP_FLAG = 0x100, LIBRARY_STEPS_A_STEP = 20 };
extern char __executable_start[], etext[];
static char seen[MOST_CODE];
static long budget;
static size_t next;

static void step(int number, siginfo_t *info, void *context) {
  const size_t size = (size_t)(etext - __executable_start);
  (void)number, (void)info;
  if (next < size)
    seen[next] = 1;
  budget -= next < size ? LIBRARY_STEPS_A_STEP : 1;
  next = (size_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] - (size_t)__executable_start;
  if (budget > 0)
    return;
  for (size_t at = 0; at < size; at++)
    if (seen[at]) {
      char line[32];
      const int length = snprintf(line, sizeof line, "pc %p\n", (void *)(__executable_start + at));
      if (write(STDERR_FILENO, line, (size_t)length) < 0)
        break;
    }
  _exit(77);
}

__attribute__((constructor(1000))) static void start_stepping(void) {
  struct sigaction action = {.sa_sigaction = step, .sa_flags = SA_SIGINFO};
  const char *steps = getenv("STEPS");
  if (!steps)
    return;
  budget = strtol(steps, NULL, 10) * LIBRARY_STEPS_A_STEP;
  next = MOST_CODE;
  sigaction(SIGTRAP, &action, NULL);
  __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" : : "i"(TRAP_FLAG) : "memory");
}
