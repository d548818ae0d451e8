/* The runtime for a Linux program or shared library, as one unit. Compile it with -fPIC, and put
   its object last on the link line.

   Counters and each thread's newest events are mapped into the capture file, so whatever ends the
   process leaves them there, and no signal handler is needed.

   The program may define or wrap any function of the C library, so none is called by its name: see
   ct_kernel.h, ct_strings.h and ct_libc.h. Nor may the compiler be led to call memcpy or memset,
   so no struct or array is assigned or initialised as a whole. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#undef _TIME_BITS /* struct stat must be the kernel's */
#undef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64

/* clang-format off */
#include "ct_process.h"

static volatile char ct_has_waited;
#define CT_NOTE_WAIT() (ct_has_waited ? 0 : (ct_has_waited = 1))

#include "../../src/ct_frame.c"
#include "../../src/ct_text.c"
#include "../../src/ct_hooks.c"
#include "../../src/ct_objects.c"
#include "../../src/ct_stacks.c"
#include "../../src/ct_waits_as_tags.h"
#include "../../src/ct_backtrace.c"

#include "ct_clock.c"
#include "ct_failures.c"
#include "ct_path.c"
#include "ct_earlier.c"
#include "ct_file.c"
#include "ct_output.c"
#include "ct_lock.c"
#include "ct_self.c"
#include "ct_threads.c"
#include "ct_events.c"
#include "ct_patched_x86_64.c"
#include "ct_cost.c"
#include "ct_calls.c"
#include "ct_totals.c"
#include "ct_modules.c"
#include "ct_tests.c"
#include "ct_process.c"
#include "ct_lifetime.c"
/* clang-format on */
