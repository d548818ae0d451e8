/* The state of a hosted run. The program and each shared library carry a copy of the code; all
   copies share one ct_process, which belongs to none of them and so outlives a dlclose. */
#ifndef CT_PROCESS_H
#define CT_PROCESS_H

#include <limits.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <time.h>

#include "ct_libc.h"
#include "ct_port.h"

#include "../../include/ct_hooks.h"
#include "../../src/ct_config.h"
#include "../../src/ct_encode.h"
#include "../../src/ct_frame.h"
#include "../../src/ct_pending.h"

/* Copies share only with those of the same name: change it with any struct below. */
#define CT_PROCESS_NAME "ct-process-6"

enum {
  CT_LIVE_BLOCK_BYTES = 32768,
  CT_QUEUE_WORDS = 16384,
  CT_NAME_BYTES = 16,
  CT_BUCKET_BITS = 8
};

struct ct_file {
  enum { CT_NOWHERE, CT_FILE, CT_PIPE, CT_RING } kind;
  int descriptor;
  int wants_ring;
  int replaces; /* an earlier run's file may be set aside */
  struct ct_process_frame writer;
  uint64_t device, inode;
  uint64_t size; /* written so far */
  struct ct_shared *ring;
  char pattern[PATH_MAX], path[PATH_MAX];
};

struct ct_module {
  struct ct_module *next;
  int is_program;
  uintptr_t bias;
  const struct ct_unit *units, *units_end;
  uintptr_t counters, counters_end; /* the whole pages that hold nothing but counters */
  uint64_t counters_offset;         /* where they are in the file; 0 if they are not */
  uint32_t resets;
  const struct ct_switch_record *switches;
  size_t switch_count;
  void (*thread_ends)(void *); /* its copy of ct_thread_ends */
  char path[PATH_MAX];
};

/* What one thread has added to the total time in a row of --calls=totals. */
enum { CT_OWN_TOTALS = 16384 };
struct ct_own_total {
  uintptr_t row;
  uint64_t ticks;
};

/* All zero in a forked child, which sends its first event down the slow path. */
struct ct_thread {
  volatile uintptr_t pointer; /* the thread pointer that it is in the table under, or 0 */
  volatile pid_t id_beside;
  struct ct_thread *volatile next_in_bucket;
  uint8_t *at;
  uint8_t *volatile limit; /* any event fits before this; null while no block is open */
  uint64_t time;           /* of the last record */
  struct ct_coder coder;
  struct ct_live_events *block;
  volatile uintptr_t busy; /* the stack address of the call that is writing an event, or 0 */
  volatile unsigned long queued;
  volatile unsigned long lost;
  uint32_t stream, blocks;
  pid_t id;
  int watched, ended; /* the key's destructor will run; it has run */
  char name[CT_NAME_BYTES];
  struct ct_thread *next;
  struct ct_pending pending;
  _ct_tag_t queue[CT_QUEUE_WORDS]; /* the events of signal handlers that found it busy */
  volatile uint64_t totals_offset, totals_done;
  struct ct_own_total totals[CT_OWN_TOTALS];
};

struct ct_process {
  volatile unsigned long order; /* of memory events */
  int uses_cycles;
  int has_patched_probes; /* one of them has run */
  uint64_t start;         /* the clock's reading that the capture calls 0 */
  volatile unsigned backtrace_depth;
  volatile pid_t finished_by; /* the thread that wrote the last dump, or 0 */
  volatile char *unforked;    /* the kernel clears this in a child, however it was made */
  pid_t id;
  uintptr_t id_offset; /* from a thread pointer to its thread's ID, or 0 */
  struct ct_thread *volatile buckets[1 << CT_BUCKET_BITS]; /* changed under the lock */
  volatile enum { CT_COST_IS_UNKNOWN, CT_COST_IS_BEING_MEASURED, CT_COST_IS_KNOWN } totals_state;
  uint32_t totals_inside, totals_outside; /* what the probes of a call cost */

  /* The lock guards all below. It is only held with signals blocked, and it nests. */
  volatile int lock;
  volatile uintptr_t holder; /* its thread pointer */
  unsigned depth;
  struct ct_signals holder_signals;
  int holder_cancel_state;

  unsigned key;
  void (*key_destructor)(void *); /* null while there is no key */
  struct ct_begin_frame begin;
  struct ct_cost_frame cost;
  uint32_t streams, resets;
  char test[PATH_MAX], outer_test[PATH_MAX]; /* that is running; that CT_TEST_NAME gave */
  struct ct_module *modules;
  struct ct_thread *threads;
  struct ct_file file;
  uint64_t caveat_offset; /* of the frame that ct_output_caveat wrote, or 0 */
  size_t unwritten;
  uint8_t output[CT_LIVE_BLOCK_BYTES + 4096];
};

static struct ct_process *ct_process;
static int ct_is_loaded, ct_is_unloaded; /* this module's constructor has run; its destructor */

/* Finds or makes the process's state. Fails while the C library is starting, or out of memory. */
static int ct_attach(void);

static void ct_begin_child(void);
static void ct_measure_cost(struct ct_thread *thread);
static void ct_thread_ends(void *unused);

#ifdef __TINYC__
static unsigned long ct_fetch_add(volatile unsigned long *word, unsigned long value) {
  __asm__ __volatile__("lock; xadd %0, %1" : "+r"(value), "+m"(*word) : : "memory");
  return value;
}
static int ct_exchange(volatile int *word, int value) {
  __asm__ __volatile__("xchg %0, %1" : "+r"(value), "+m"(*word) : : "memory");
  return value;
}
#define CT_PUBLISH(field, value) (*(volatile uint32_t *)&(field) = (value))
#define CT_PUBLISHED(field) (*(volatile uint32_t *)&(field))
#else
#define ct_fetch_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define ct_exchange(word, value) __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL)
#define CT_PUBLISH(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)
#define CT_PUBLISHED(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#endif

#endif
