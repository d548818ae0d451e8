/* FreeRTOS hooks for a build that adds the port by hand: include this at the end of
   FreeRTOSConfig.h, and build ct_freertos.c. */
#ifndef CT_FREERTOS_H
#define CT_FREERTOS_H

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#error "The hooks follow one core; for memory events alone, build ct_wrappers.c instead"
#endif

#include "ct_freertos_hooks.h"

#endif
