#ifndef FREERTOS_CONFIG_H
#define FREERTOS_CONFIG_H

#define configSUPPORT_DYNAMIC_ALLOCATION 1
#define configSTACK_ALLOCATION_FROM_SEPARATE_HEAP 0

#ifdef OWN_MACROS
#define traceTASK_SWITCHED_IN() (void)pxCurrentTCB
#endif
#ifdef BY_HAND
#include "ct_freertos.h"
#endif

#endif
