/* ct-cc puts this before the project's own FreeRTOSConfig.h, so that the hooks need no edit. */
#ifdef CT_ALONE_ON_QUOTE_PATH
#include <FreeRTOSConfig.h>
#else
#include_next "FreeRTOSConfig.h"
#endif

#if !defined(CT_FREERTOS_H) && !defined(CT_FREERTOS_HOOKS_H) && defined(__GNUC__)
#define CT_FREERTOS_UNASKED
#include "../ct_freertos_hooks.h"
#endif
