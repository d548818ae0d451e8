#include "FreeRTOS.h"

volatile int yields;
struct task *pxCurrentTCB;
static char heap[256];
static size_t used;

void *pvPortMalloc(size_t size) { return heap + (used += size) - size; }

void vPortFree(void *block) { (void)block; }

void create(struct task *task) {
  traceTASK_CREATE(task);
  (void)task;
}

void run(struct task *task) {
  pxCurrentTCB = task;
  traceTASK_SWITCHED_IN();
}

void destroy(struct task *task) {
  traceTASK_DELETE(task);
  (void)task;
}
