/* Calls the kernel's event functions in the order, and with the state, that its services do. */
#include "kernel.h"

void EvrRtxThreadCreated(void *thread, uint32_t entry, const char *name);
void EvrRtxThreadSwitched(void *thread);
void EvrRtxThreadBlocked(void *thread, uint32_t timeout);
void EvrRtxThreadUnblocked(void *thread, uint32_t result);
void EvrRtxMutexCreated(void *mutex, const char *name);
void EvrRtxMutexAcquired(void *mutex, uint32_t depth);
void EvrRtxMutexAcquirePending(void *mutex, uint32_t timeout);
void EvrRtxMutexReleased(void *mutex, uint32_t depth);

struct info osRtxInfo = {.kernel = {osRtxKernelRunning}};
struct config osRtxConfig = {osRtxConfigStackWatermark};

static uint32_t stack[] = {1, osRtxStackFillPattern, osRtxStackFillPattern, 0};
static osRtxThread_t low = {"low", 8, 0, stack, sizeof stack};
static osRtxThread_t high = {"high", 40, 0, stack, sizeof stack};
static osRtxMutex_t bus = {osMutexPrioInherit, &low};

static void run(osRtxThread_t *thread) {
  EvrRtxThreadSwitched(thread);
  osRtxInfo.thread.run.curr = thread;
}

int main(void) {
  EvrRtxMutexCreated(&bus, "bus");
  EvrRtxThreadCreated(&low, 0, low.name);
  EvrRtxThreadCreated(&high, 0, high.name);
  run(&low);
  EvrRtxMutexAcquired(&bus, 1);

  run(&high);
  low.priority = 40;
  EvrRtxMutexAcquirePending(&bus, 9);
  EvrRtxThreadBlocked(&high, 9);
  high.state = osRtxThreadWaitingMutex;
  run(&low);
  EvrRtxMutexReleased(&bus, 0);
  low.priority = 8;
  EvrRtxThreadUnblocked(&high, osOK);
  EvrRtxMutexAcquired(&bus, 1);

  EvrRtxThreadBlocked(&low, 9);
  run(&high);
  EvrRtxThreadUnblocked(&low, osOK);
  return 0;
}
