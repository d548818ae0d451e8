/* Measures what a function event costs, so that profiles can take it off. For ct_recorder.c alone.

   The code that records real events is run on a recorder of its own, which nobody reads. One run
   is a few events under the lock. A clock that is coarser than an event needs many, so they are
   spread over the blocks that function events open, and over dumps and drains. Of several cores,
   only core 0 measures. */
#ifndef CT_COST_H
#define CT_COST_H

#define COST_WORDS (sizeof(struct ct_cost_frame) / sizeof(uint32_t))
#define ENOUGH_RUNS 64    /* of each kind */
#define MOST_RUNS 0x1000  /* so that the ticks fit */
#define BLOCKS_APART 64UL /* from enough on, as the chip's speed may change */

struct ct_cost {
  union {
    struct ct_cost_frame frame;
    volatile uint32_t words[COST_WORDS];
  } sums;
  uint32_t seal; /* RAM may be not yet cleared, or half so */
  uint32_t seal_sent;
} ct_cost CT_USED;

#define RUNS ct_cost.sums.frame.runs
#define TICKS ct_cost.sums.frame.ticks

static struct {
  struct ct_recorder recorder;
  uint8_t room[CT_COST_EVENTS * 6 + CT_SHORT_BYTES + 1], last_byte;
} rehearsal;

static CT_NOINLINE void rehearse(_ct_tag_t site) {
  site_event(site, CT_OP_FUNCTION_EXIT, &rehearsal.recorder, &rehearsal.last_byte);
}

/* Probes make a function save and restore registers, as this does. */
static CT_NOINLINE void rehearse_call(void) {
  CT_IF_STACK_IS_DEEPER(CT_BARRIER());
  rehearse(0);
  rehearse(0);
  CT_BARRIER();
}

static CT_NOINLINE uint32_t seal_of_cost(void) {
  uint32_t seal = CT_COST_SEAL;
  unsigned word;
  for (word = 0; word < COST_WORDS; word++)
    seal += ct_cost.sums.words[word];
  return seal;
}

/* Under the lock. No loop or branch stands among the events, as it would be measured too. */
static CT_NOINLINE void measure_run(void) {
  unsigned kind = RUNS[1] != RUNS[0] ? 1 : RUNS[2] != RUNS[0] ? 2 : 0;
  _ct_tag_t other = kind == CT_COST_FAR ? CT_COST_FAR_SITE : 0;
  uint32_t ticks;
  rehearsal.recorder.cursor = rehearsal.room;
  rehearsal.recorder.end = &rehearsal.last_byte;
  rehearsal.recorder.coder.site = other;
  rehearsal.recorder.ring.last = ct_now();
#if CT_CORES > 1
  rehearsal.recorder.period = ct_period;
#endif
  rehearsal.last_byte = 1;
  if (kind == CT_COST_CALLS) {
    rehearse(1);
    ticks = rehearsal.recorder.ring.last;
    rehearse_call(), rehearse_call(), rehearse_call(), rehearse_call();
  } else {
    rehearse(0);
    ticks = rehearsal.recorder.ring.last;
    rehearse(other), rehearse(0), rehearse(other), rehearse(0);
    rehearse(other), rehearse(0), rehearse(other), rehearse(0);
  }
  ticks = rehearsal.recorder.ring.last - ticks;
  /* The clock may not have been started yet. */
  if (rehearsal.recorder.end && (ticks || TICKS[0]) && RUNS[kind] < MOST_RUNS) {
    TICKS[kind] += ticks;
    RUNS[kind]++;
    ct_cost.seal += ticks + 1;
  }
}

/* Under the lock. */
static CT_NOINLINE void measure_if(int is_due) {
  unsigned word;
#if CT_CORES > 1
  if (ct_this_core())
    return;
#endif
  if (ct_cost.seal != seal_of_cost()) {
    for (word = 0; word < COST_WORDS; word++)
      ct_cost.sums.words[word] = 0;
    ct_cost.seal = CT_COST_SEAL;
  }
  if (is_due || RUNS[CT_COST_KINDS - 1] < ENOUGH_RUNS)
    measure_run();
}

#define measure_in_block() measure_if(RECORDER.ring.opened % BLOCKS_APART == 0)

static void send_cost_and_events(struct ct_writer *writer, int in_dump) {
  uint32_t words[COST_WORDS], seal;
  unsigned left = in_dump ? CT_COST_KINDS * ENOUGH_RUNS : CT_COST_KINDS, word;
  ct_lock_t lock;
#if CT_CORES > 1
  uint32_t left_over;
#endif
  for (;;) {
    lock = ct_port_lock();
    if (CT_LOCK_FAILED())
      return;
    measure_if(0);
    if (!--left || RUNS[CT_COST_KINDS - 1] >= ENOUGH_RUNS)
      break;
    ct_port_unlock(lock);
    /* Or every run might begin at the same point between two ticks. */
    for (word = left; word; word--)
      CT_BARRIER();
  }
  for (word = 0; word < COST_WORDS; word++)
    words[word] = ct_cost.sums.words[word];
  seal = ct_cost.seal;
  ct_port_unlock(lock);
#if CT_CORES > 1
  /* Core 0 may never have measured, or be in the middle of it. */
  for (word = 0, left_over = seal; word < COST_WORDS; word++)
    left_over -= words[word];
  if (left_over != CT_COST_SEAL)
    seal = CT_COST_SEAL;
#endif
  if (seal != CT_COST_SEAL && (in_dump || seal != ct_cost.seal_sent))
    ct_write_frame(writer, CT_FRAME_COST, words, sizeof words, 0, 0);
  ct_cost.seal_sent = seal;
  ct_send_events(writer, in_dump);
}

#endif
