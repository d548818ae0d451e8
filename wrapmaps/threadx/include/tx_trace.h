/* ct-cc puts this before the kernel's tx_trace.h, whose macros cannot be set from outside. */
#ifdef CT_ALONE_ON_QUOTE_PATH
#include <tx_trace.h>
#else
#include_next "tx_trace.h"
#endif

#include "../ct_threadx_trace.h"
