/* The FreeRTOS port: the wrappers, and the hooks that ct_freertos_hooks.h sets. */
#define CT_FREERTOS_C
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#if !defined(CT_FREERTOS_HOOKS_H)
#pragma message("ct: tasks are not recorded: include ct_freertos.h at the end of FreeRTOSConfig.h")
#elif CT_FREERTOS_CORES > CT_SCHEDULER_CORES
#if defined(CT_FREERTOS_UNASKED) && !defined(CT_FREERTOS_WAIT_HOOKS)
#pragma message("ct: tasks and interrupts are not recorded: set `cores` to configNUMBER_OF_CORES")
#else
#error "The kernel has more cores than the runtime: set `cores` to configNUMBER_OF_CORES"
#endif
#else
#ifndef CT_FREERTOS_TASK_HOOKS
#pragma message("ct: our task hooks are off: the project has traceTASK_ macros of its own")
#endif
#ifndef CT_FREERTOS_ISR_HOOKS
#pragma message("ct: our interrupt hooks are off: the project has traceISR_ macros of its own")
#endif

void ct_freertos_create(const void *task, const char *name) {
  ct_task_create((_ct_tag_t)task, name);
}

void ct_freertos_delete(const void *task) { ct_scheduler_delete((_ct_tag_t)task); }

void ct_freertos_run(const void *task) { ct_scheduler_run((_ct_tag_t)task); }

void ct_freertos_isr_enter(void) { ct_freertos_isr_enter_as(0); }

void ct_freertos_isr_enter_as(long number) {
  unsigned served = CT_ISR_NUMBER();
  ct_scheduler_isr_enter(served ? served : (unsigned short)number);
}

void ct_freertos_isr_exit(void) {
  unsigned served = CT_ISR_NUMBER();
  ct_scheduler_isr_exit(served ? served : (unsigned short)ct_scheduler_isr());
}

#ifdef CT_FREERTOS_WAIT_HOOKS
#include "ct_freertos_waits.c"
#elif defined(CT_FREERTOS_WAITS_H) && defined(ESP_PLATFORM)
#pragma message("ct: waits and stacks are not recorded: ESP-IDF's queues have other hooks")
#elif defined(CT_FREERTOS_WAITS_H)
#pragma message("ct: waits and stacks are not recorded: the project has trace macros of its own")
#endif
#endif
