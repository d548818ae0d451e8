/* The runtime's settings and their defaults. Set them with -D, or in the header that
   CT_CONFIG_FILE names.

   The port is the ct_port.h on the include path. It gives:
     ct_lock_t, ct_port_lock(), ct_port_unlock(state)   interrupts off, and back as they were
   and may give:
     CT_PORT_CYCLES(), CT_PORT_START_CYCLES()           a 32-bit counter, for CT_CLOCK_CYCLES
     CT_PORT_CORE_ID()                                  the default of CT_CORE_ID()
     CT_PORT_LOCK_FAILED()                              after the lock: it had no effect
     CT_PORT_COPY_WORD(to, from)                        where the lock does not stop other cores */
#ifndef CT_CONFIG_H
#define CT_CONFIG_H

#ifdef CT_CONFIG_FILE
#include CT_CONFIG_FILE
#endif

#include "ct_memories.h"

#include "../include/ct_rtos.h"
#include "../include/ct_wire.h"
#ifndef CT_PORT_H
#include "ct_port.h"
#endif

/* CT_OWN_DRIVER: ctTag and ctDataTag are the application's, and get every event. */
#if defined(TAG_DEST) && TAG_DEST == CT_DEVICE_DRV && !defined(CT_OWN_DRIVER)
#define CT_SOFTWARE_PROBE 1
#else
#define CT_SOFTWARE_PROBE 0
#endif

/* How many cores run the program. CT_CORE_ID() then gives the number of this one, from 0. */
#ifndef CT_CORES
#define CT_CORES 1
#endif

/* By how many ticks the cores' readings of the clock may differ. */
#ifndef CT_CLOCK_SKEW
#define CT_CLOCK_SKEW 100
#endif

/* How often a core looks at another that stands still before it takes that for dead. */
#ifndef CT_CORE_PATIENCE
#define CT_CORE_PATIENCE 50000000UL
#endif

/* Each core's event buffer: a power of two, 512 or more. */
#ifndef CT_BUFFER_BYTES
#define CT_BUFFER_BYTES 4096
#endif

/* When the buffer is full, 1 drops the oldest events and 0 the newest. */
#ifndef CT_FLIGHT_RECORDER
#define CT_FLIGHT_RECORDER 0
#endif

/* How many task names are kept apart from the buffer. */
#ifndef CT_KEPT_NAMES
#define CT_KEPT_NAMES (CT_FLIGHT_RECORDER ? 16 : 0)
#endif

/* How many kernel objects are. With any, so are as many priorities as names. */
#ifndef CT_KEPT_OBJECTS
#define CT_KEPT_OBJECTS (CT_FLIGHT_RECORDER && CT_WAITS ? 32 : 0)
#endif
#define CT_KEEPS_WAITS (CT_KEPT_NAMES && CT_KEPT_OBJECTS)

/* How many data tags, of all tasks together, can wait for their ctTag. */
#ifndef CT_PENDING_TAGS
#define CT_PENDING_TAGS 24
#endif

/* Counter bytes in a frame, and on the stack during a dump: a multiple of 8. */
#ifndef CT_UNIT_FRAME_BYTES
#define CT_UNIT_FRAME_BYTES 96
#endif

#define CT_CLOCK_NONE 1
#define CT_CLOCK_USER 2    /* CT_CLOCK_READ(), or else uint32_t ct_clock(void); it counts up */
#define CT_CLOCK_CYCLES 3  /* the port's: DWT, mcycle or the time base */
#define CT_CLOCK_SYSTICK 4 /* as the application set it up */
#ifndef CT_CLOCK
#ifdef CT_CLOCK_READ
#define CT_CLOCK CT_CLOCK_USER
#else
#define CT_CLOCK CT_CLOCK_NONE
#endif
#endif

/* The width of the user's clock. */
#ifndef CT_CLOCK_BITS
#define CT_CLOCK_BITS 32
#endif

/* Ticks a second, or 0. It need not be a constant. */
#ifndef CT_CLOCK_HZ
#define CT_CLOCK_HZ 0
#endif

/* Whether to measure what function events cost, so that profiles can take that off. */
#ifndef CT_MEASURE_COST
#define CT_MEASURE_COST 1
#endif
#if CT_MEASURE_COST && CT_SOFTWARE_PROBE && CT_CLOCK != CT_CLOCK_NONE && defined(__GNUC__)
#define CT_MEASURES_COST 1
#else
#define CT_MEASURES_COST 0
#endif

/* 1 if any function has --calls=totals. */
#ifndef CT_TOTALS
#define CT_TOTALS 0
#endif

/* For how many tasks, and levels of interrupt, totals keep time apart. */
#ifndef CT_TOTALS_TASKS
#define CT_TOTALS_TASKS 16
#endif
#ifndef CT_TOTALS_NESTING
#define CT_TOTALS_NESTING 8
#endif

/* With CT_TOTALS, 0 keeps the hooks of tasks and interrupts from sending events too. */
#ifndef CT_TASK_EVENTS
#define CT_TASK_EVENTS 1
#endif

/* 1 if dumps send the marks of stacks, and function events follow their depth. */
#ifndef CT_WAITS
#define CT_WAITS 0
#endif

/* How many stacks can be followed at a time. */
#ifndef CT_STACKS
#define CT_STACKS 16
#endif

/* The hooks are then those of ct_totals.c, and the ones that send events stand behind them. */
#if CT_TOTALS
void ct_send_task_event(_ct_tag_t event, _ct_tag_t id, const char *name);
void ct_send_task_create(_ct_tag_t id, const char *name);
void ct_send_task_rename(_ct_tag_t id, const char *name);
void ct_send_task_delete(_ct_tag_t id);
void ct_send_task_enter(_ct_tag_t id);
void ct_send_task_exit(_ct_tag_t id);
void ct_send_task_switch(_ct_tag_t from, _ct_tag_t to);
void ct_send_isr_enter(unsigned number);
void ct_send_isr_exit(unsigned number);
void ct_send_clock_tick(void);
#ifndef CT_TOTALS_C
#define ct_task_event ct_send_task_event
#define ct_task_create ct_send_task_create
#define ct_task_rename ct_send_task_rename
#define ct_task_delete ct_send_task_delete
#define ct_task_enter ct_send_task_enter
#define ct_task_exit ct_send_task_exit
#define ct_task_switch ct_send_task_switch
#define ct_isr_enter ct_send_isr_enter
#define ct_isr_exit ct_send_isr_exit
#define ct_clock_tick ct_send_clock_tick
#endif
#endif

/* Not set by default:
     CT_UNIT_TABLE       units are listed in ct_unit_table, not in a linker section
     CT_NOINIT_SECTION   the name given to --counter-section, in quotes, if start-up leaves it alone
     CT_OWN_PORTS        the linker script or the application defines ct_port
     CT_SVC_HANDLER      Cortex-M: the kernel's, if ct_svc_handler has taken its place
     CT_CURRENT_TASK()   the running task, for wrappers that use ctTag where there are no hooks */

#if CT_BUFFER_BYTES < 512 || (CT_BUFFER_BYTES & (CT_BUFFER_BYTES - 1))
#error "CT_BUFFER_BYTES must be a power of two, 512 or more"
#endif
#if CT_UNIT_FRAME_BYTES < 8 || CT_UNIT_FRAME_BYTES % 8
#error "CT_UNIT_FRAME_BYTES must be a multiple of 8"
#endif
#if CT_CLOCK < CT_CLOCK_NONE || CT_CLOCK > CT_CLOCK_SYSTICK
#error "CT_CLOCK must be CT_CLOCK_NONE, CT_CLOCK_USER, CT_CLOCK_CYCLES or CT_CLOCK_SYSTICK"
#endif

#if defined(__GNUC__)
#define CT_NOINLINE __attribute__((__noinline__))
#define CT_USED __attribute__((__used__))
#define CT_BARRIER() __asm__ __volatile__("" ::: "memory")
#define CT_UNLIKELY(condition) __builtin_expect(condition, 0)
#else
#define CT_UNLIKELY(condition) (condition)
#define CT_NOINLINE
#define CT_USED
#define CT_BARRIER() ((void)0)
#endif

#define CT_STRING(text) #text
#define CT_STRING_OF(macro) CT_STRING(macro)

/* GNU ld prints this where another file refers to `symbol`. */
#if defined(__GNUC__) && defined(__ELF__)
#define CT_WARN_OF(symbol, text)                                                                   \
  __asm__(".pushsection .gnu.warning." #symbol "\n.asciz \"" text "\"\n.popsection");
#else
#define CT_WARN_OF(symbol, text)
#endif

/* CT_DOUBT_..., for the reports. Only a Cortex-M and several cores give cause for any. */
#if CT_CORES > 1 || defined(CT_PORT_LOCK_FAILED) ||                                                \
    (defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M')
#define CT_HAS_DOUBTS
extern volatile uint8_t ct_doubts;
#endif

/* Asked under the lock, before anything that needs it. If so, the reports will say so. */
#if defined(CT_PORT_LOCK_FAILED) && CT_CORES > 1
#define CT_LOCK_FAILED()                                                                           \
  (CT_UNLIKELY(CT_PORT_LOCK_FAILED()) && (ct_doubts |= CT_DOUBT_UNPRIVILEGED) != 0)
#elif defined(CT_PORT_LOCK_FAILED)
#define CT_LOCK_FAILED()                                                                           \
  (CT_UNLIKELY(CT_PORT_LOCK_FAILED()) && (ct_doubts = CT_DOUBT_UNPRIVILEGED) != 0)
#else
#define CT_LOCK_FAILED() 0
#endif

#include "ct_cores.h"

#endif
