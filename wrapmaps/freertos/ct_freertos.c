/* The FreeRTOS port: the wrappers, and the hooks that ct_freertos_hooks.h sets. */
#define CT_FREERTOS_C
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#pragma message("ct: tasks and interrupts are not recorded: the hooks follow one core")
#elif !defined(CT_FREERTOS_HOOKS_H)
#pragma message("ct: tasks are not recorded: include ct_freertos.h at the end of FreeRTOSConfig.h")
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
#endif
