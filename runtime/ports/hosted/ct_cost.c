/* Measures what a function event costs, so that profiles can take it off. Each time that a thread
   opens a block, it sends a few events into one that nobody reads. */
#include "ct_process.h"

/* The quickest counts, as the thread may be preempted. */
enum { CT_COST_TRIES = 3 };

/* The lock guards it. */
static struct {
  struct ct_live_events block;
  uint8_t records[(CT_COST_EVENTS + 1) * CT_SHORT_BYTES + CT_EVENT_ROOM];
} ct_rehearsal;

static CT_NOINLINE void ct_rehearse(_ct_tag_t site) {
  if (ct_process->has_patched_probes)
    ct_send_as_if_patched(CT_TAG_FUNCTION_EXIT | site);
  else
    ct_function_exit(site);
}

static CT_NOINLINE void ct_rehearse_call(void) {
  ct_rehearse(0);
  ct_rehearse(0);
  CT_BARRIER();
}

static uint64_t ct_time_run(struct ct_thread *thread, int kind) {
  _ct_tag_t other = kind == CT_COST_FAR ? CT_COST_FAR_SITE : 0;
  uint64_t start;
  int pair;
  thread->at = ct_rehearsal.records;
  ct_rehearse(0);
  start = thread->time;
  for (pair = 0; pair != CT_COST_EVENTS / 2; ++pair) {
    if (kind == CT_COST_CALLS) {
      ct_rehearse_call();
    } else {
      ct_rehearse(other);
      ct_rehearse(0);
    }
  }
  return thread->time - start;
}

/* With the lock held, and so with no signals. The thread has just written a SYNC. */
static void ct_measure_cost(struct ct_thread *thread) {
  struct ct_cost_frame *cost = &ct_process->cost;
  struct ct_live_events *block = thread->block;
  uint8_t *at = thread->at, *limit = thread->limit;
  uint64_t time = thread->time;
  uintptr_t busy = thread->busy;
  int kind, attempt;
  if (thread->queued || thread->lost || ct_process->finished_by || ct_self() != thread)
    return;
  thread->block = &ct_rehearsal.block;
  thread->limit = ct_rehearsal.records + sizeof ct_rehearsal.records - CT_EVENT_ROOM;
  thread->busy = 0;
  for (kind = 0; kind != CT_COST_KINDS; ++kind) {
    uint64_t least = UINT64_MAX;
    for (attempt = 0; attempt != CT_COST_TRIES; ++attempt) {
      uint64_t ticks = ct_time_run(thread, kind);
      least = ticks < least ? ticks : least;
    }
    if (least <= UINT32_MAX - cost->ticks[kind]) {
      cost->ticks[kind] += (uint32_t)least;
      cost->runs[kind]++;
    }
  }
  thread->busy = busy;
  thread->block = block;
  thread->at = at;
  thread->limit = limit;
  thread->time = time;
  thread->coder.site = 0;
  ct_output_frame(CT_FRAME_COST, cost, sizeof *cost, 0);
  /* For a process that is killed before it fills a block. */
  if (thread->blocks == 1 || cost->runs[0] == 1)
    ct_flush_output();
}
