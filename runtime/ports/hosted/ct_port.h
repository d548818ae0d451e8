/* Linux, with glibc. */
#ifndef CT_PORT_H
#define CT_PORT_H

#include "ct_strings.h"

static int ct_enter_for_program(void);
static void ct_leave_for_program(void);

typedef int ct_lock_t;
#define ct_port_lock() ct_enter_for_program()
#define ct_port_unlock(entered) ((entered) ? ct_leave_for_program() : (void)0)

#define CT_PORT_COPY_WORD(to, from) (*(ct_any_word *)(to) = *(const volatile unsigned long *)(from))

#define CT_UNIT_FRAME_BYTES 1024
#define CT_PENDING_TAGS 64
#define CT_BACKTRACES 1
#define CT_PORT_WALKER "../ports/hosted/ct_unwind.h"
#define CT_PORT_BACKTRACE_DEPTH (*ct_depth_setting())

#endif
