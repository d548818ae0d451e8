/* What an application calls: getting results off the target, and marks. */
#ifndef CT_H
#define CT_H

#include "ct_reentrant.h"
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes the next bytes of a capture. It is called with interrupts as the caller left them. In a
   hosted program, a null sink stands for the program's capture file. On the 8051, define it as
   CT_REENTRANT. */
typedef void ct_sink(void *context, const void *bytes, size_t size) CT_REENTRANT;

/* Call once after start-up has cleared RAM, if results are to be read from a RAM dump or counters
   are kept over resets. It signs the RAM as this build's. */
void ct_start(void) CT_REENTRANT;

/* Sends all counters, and the events that were not sent before. Counters keep their values: the
   reader takes care that nothing counts twice. Only one dump or drain may run at a time. With
   several cores the runtime sees to that: a dump waits, and a drain returns at once. */
void ct_dump(ct_sink *sink, void *context) CT_REENTRANT;

/* The same, and what ran since the last dump or ct_reset is put down to the test `name`. */
void ct_dump_named(const char *name, ct_sink *sink, void *context) CT_REENTRANT;

/* Sends the events that were not sent before, and so makes room for more. Call it from an idle
   loop, and end the stream with a dump to the same sink. */
void ct_drain(ct_sink *sink, void *context) CT_REENTRANT;

/* The same three as lines of text, for a console that carries other output too. */
void ct_dump_text(ct_sink *sink, void *context) CT_REENTRANT;
void ct_dump_text_named(const char *name, ct_sink *sink, void *context) CT_REENTRANT;
void ct_drain_text(ct_sink *sink, void *context) CT_REENTRANT;

/* Sets all counters to zero. */
void ct_reset(void) CT_REENTRANT;

/* A point in the trace; `number` is below 2^20. */
void ct_mark(unsigned long number) CT_REENTRANT;
void ct_mark_value(unsigned long number, unsigned long value) CT_REENTRANT;

/* Keeps time over the clock's wrap-around when events may be further apart than that. With
   CT_CLOCK_SYSTICK call it first in the SysTick handler; otherwise at least twice a wrap. */
void ct_clock_tick(void) CT_REENTRANT;

/* --calls=totals measures its probes at the first call. This does so again, for a program that has
   since changed the speed of its core or memory. */
void ct_measure_totals(void);

#ifdef __cplusplus
}
#endif

#endif
