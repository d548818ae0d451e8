// A fault stops a callee in the middle of its caller's stretch; nothing after it shows as run.
// CHECKS: stretch call-in-a-stretch
#ifdef SELFCHECK_BOARD
#error "a fault can be caught only under Linux"
#endif
#include <signal.h>
#include <unistd.h>

static int *volatile nowhere;
static volatile int seen;

static void caught(int signal_number)
{
    _exit(signal_number != SIGSEGV || write(1, "fault\n", 6) != 6);  // HITS: 1
}

static void load(void)
{
    seen = *nowhere;
    seen++;  // HITS: 0
}

int main(void)
{
    signal(SIGSEGV, caught);  // HITS: 1
    seen = 1;
    load();
    seen = 3;  // HITS: 0
    return 1;  // HITS: 0
}
