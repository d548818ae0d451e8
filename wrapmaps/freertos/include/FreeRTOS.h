/* ct-cc puts this before the kernel's FreeRTOS.h. From version 11 on, a handler's last call,
   portYIELD_FROM_ISR, reports the end of its interrupt. This makes it do so in earlier ones. */
#ifdef CT_ALONE_ON_QUOTE_PATH
#include <FreeRTOS.h>
#else
#include_next "FreeRTOS.h"
#endif

#if defined(CT_FREERTOS_ISR_HOOKS) && !defined(traceENTER_vTaskDelete) &&                          \
    defined(portYIELD_FROM_ISR) && defined(portEND_SWITCHING_ISR) &&                               \
    defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
/* On Cortex-M the one is another name for the other, which is an `if`. With the hook in its
   condition, the statement keeps its form. */
#define CT_FREERTOS_EXIT_THEN traceISR_EXIT(),
#undef portYIELD_FROM_ISR
#define portYIELD_FROM_ISR(wanted) portEND_SWITCHING_ISR(CT_FREERTOS_EXIT_THEN wanted)
#endif
