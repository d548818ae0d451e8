/* Sets FreeRTOS's trace macros. With CT_FREERTOS_UNASKED the project knows nothing of them: it may
   have macros of its own, and may link without ct_freertos.c. */
#ifndef CT_FREERTOS_HOOKS_H
#define CT_FREERTOS_HOOKS_H

/* Some ports include FreeRTOSConfig.h from assembly. */
#if !defined(__ASSEMBLER__) && !defined(__IAR_SYSTEMS_ASM__)
#ifdef __cplusplus
extern "C" {
#endif

#if defined(CT_FREERTOS_UNASKED) && !defined(CT_FREERTOS_C)
#define CT_FREERTOS_HOOK(name, parameters, arguments)                                              \
  void name parameters __attribute__((__weak__));                                                  \
  static __inline__                                                                                \
      __attribute__((__always_inline__, __unused__)) void name##_if_linked parameters {            \
    if (name)                                                                                      \
      name arguments;                                                                              \
  }
#define CT_FREERTOS_CALL(name) name##_if_linked
#else
#define CT_FREERTOS_HOOK(name, parameters, arguments) void name parameters;
#define CT_FREERTOS_CALL(name) name
#endif

CT_FREERTOS_HOOK(ct_freertos_create, (const void *ct_task, const char *ct_name), (ct_task, ct_name))
CT_FREERTOS_HOOK(ct_freertos_delete, (const void *ct_task), (ct_task))
CT_FREERTOS_HOOK(ct_freertos_run, (const void *ct_task), (ct_task))
CT_FREERTOS_HOOK(ct_freertos_isr_enter, (void), ())
/* `ct_number` counts where the processor does not tell which interrupt it serves. */
CT_FREERTOS_HOOK(ct_freertos_isr_enter_as, (long ct_number), (ct_number))
CT_FREERTOS_HOOK(ct_freertos_isr_exit, (void), ())

#ifdef __cplusplus
}
#endif
#endif

/* The second name is that of the SMP branch, and of ESP-IDF before 5.2. */
#if defined(configNUMBER_OF_CORES)
#define CT_FREERTOS_CORES configNUMBER_OF_CORES
#elif defined(configNUM_CORES)
#define CT_FREERTOS_CORES configNUM_CORES
#else
#define CT_FREERTOS_CORES 1
#endif

/* ESP-IDF keeps the running tasks in an array, whose name has changed. */
#ifdef ESP_PLATFORM
#define CT_FREERTOS_RUNNING xTaskGetCurrentTaskHandle()
#elif CT_FREERTOS_CORES > 1
#define CT_FREERTOS_RUNNING pxCurrentTCBs[portGET_CORE_ID()]
#else
#define CT_FREERTOS_RUNNING pxCurrentTCB
#endif

/* Each macro is one plain call, so that it adds no decision to an instrumented kernel. A part of a
   set would tell a wrong story, so each is set whole or not at all. */
#if !defined(CT_FREERTOS_UNASKED) ||                                                               \
    !(defined(traceTASK_CREATE) || defined(traceTASK_DELETE) || defined(traceTASK_SWITCHED_IN))
#define CT_FREERTOS_TASK_HOOKS
#define traceTASK_CREATE(task) CT_FREERTOS_CALL(ct_freertos_create)((task), (task)->pcTaskName)
#define traceTASK_DELETE(task) CT_FREERTOS_CALL(ct_freertos_delete)(task)
/* There is no traceTASK_SWITCHED_OUT: it also comes when the task stays, which only this can tell.
 */
#define traceTASK_SWITCHED_IN() CT_FREERTOS_CALL(ct_freertos_run)(CT_FREERTOS_RUNNING)
#endif

#if !defined(CT_FREERTOS_UNASKED) ||                                                               \
    !(defined(traceISR_ENTER) || defined(traceISR_EXIT) || defined(traceISR_EXIT_TO_SCHEDULER))
#define CT_FREERTOS_ISR_HOOKS
/* ESP-IDF passes a number and others pass nothing, which is an empty argument from C99 on. */
#if (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L) ||                                  \
    (defined(__cplusplus) && __cplusplus >= 201103L)
#define traceISR_ENTER(number) CT_FREERTOS_CALL(ct_freertos_isr_enter_as)((long)(number + 0))
#else
#define traceISR_ENTER() CT_FREERTOS_CALL(ct_freertos_isr_enter)()
#endif
#define traceISR_EXIT() CT_FREERTOS_CALL(ct_freertos_isr_exit)()
#define traceISR_EXIT_TO_SCHEDULER() CT_FREERTOS_CALL(ct_freertos_isr_exit)()
#endif

#if defined(CT_WAITS) && CT_WAITS && !defined(__ASSEMBLER__) && !defined(__IAR_SYSTEMS_ASM__)
#include "ct_freertos_waits.h"
#endif

#endif
