/* FreeRTOS hooks for a build that adds the port by hand: include this at the end of
   FreeRTOSConfig.h, and build ct_freertos.c. */
#ifndef CT_FREERTOS_H
#define CT_FREERTOS_H

#include "ct_freertos_hooks.h"

#endif
