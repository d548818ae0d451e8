/* The FreeRTOS port: the wrappers, and the hooks that ct_freertos.h sets. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#ifndef CT_FREERTOS_H
#error "Include ct_freertos.h at the end of FreeRTOSConfig.h"
#endif

void ct_freertos_create(const void *task, const char *name) {
  ct_task_create((_ct_tag_t)task, name);
}

void ct_freertos_delete(const void *task) { ct_scheduler_delete((_ct_tag_t)task); }

void ct_freertos_run(const void *task) { ct_scheduler_run((_ct_tag_t)task); }

void ct_freertos_isr_enter(void) { ct_scheduler_isr_enter(CT_ISR_NUMBER()); }

void ct_freertos_isr_exit(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }
