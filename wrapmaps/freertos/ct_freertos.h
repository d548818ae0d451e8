/* FreeRTOS hooks: include this at the end of FreeRTOSConfig.h, and build ct_freertos.c. */
#ifndef CT_FREERTOS_H
#define CT_FREERTOS_H

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "The hooks follow one core; for memory events alone, build ct_wrappers.c instead"
#endif

/* Some ports include FreeRTOSConfig.h from assembly. */
#if !defined(__ASSEMBLER__) && !defined(__IAR_SYSTEMS_ASM__)
#ifdef __cplusplus
extern "C" {
#endif
void ct_freertos_create(const void *task, const char *name);
void ct_freertos_delete(const void *task);
void ct_freertos_run(const void *task);
void ct_freertos_isr_enter(void);
void ct_freertos_isr_exit(void);
#ifdef __cplusplus
}
#endif
#endif

/* Each is one plain call, so that it adds no decision to an instrumented kernel. There is no
   traceTASK_SWITCHED_OUT: it also comes when the task stays, which only SWITCHED_IN can tell. */
#define traceTASK_CREATE(task) ct_freertos_create((task), (task)->pcTaskName)
#define traceTASK_DELETE(task) ct_freertos_delete(task)
#define traceTASK_SWITCHED_IN() ct_freertos_run(pxCurrentTCB)
#define traceISR_ENTER() ct_freertos_isr_enter()
#define traceISR_EXIT() ct_freertos_isr_exit()
#define traceISR_EXIT_TO_SCHEDULER() ct_freertos_isr_exit()

#endif
