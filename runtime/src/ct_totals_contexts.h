/* The contexts of ct_totals.c, and the hooks that change between them. Each hook also passes its
   event on to the function that ct_config.h has renamed, unless CT_TASK_EVENTS is 0. */
#ifndef CT_TOTALS_CONTEXTS_H
#define CT_TOTALS_CONTEXTS_H

/* Slots: start-up and no task, then each level of interrupt, then the tasks. */
enum {
  FIRST_TASK = 1 + CT_TOTALS_NESTING,
  OTHER_TASKS = FIRST_TASK + CT_TOTALS_TASKS, /* shared by those that found no room */
  CONTEXTS,
  NO_CONTEXT = 0xff
};
#if CT_TOTALS_NESTING + CT_TOTALS_TASKS > 253
#error "CT_TOTALS_NESTING and CT_TOTALS_TASKS must add up to 253 or less"
#endif

/* A key is a slot and an epoch. A context's time is kept below TIME_LIMIT, and the epoch counts
   what was taken off it. */
#define SLOT_OF(key) ((unsigned)((key) & 0xff))
#define EPOCH 0x100UL
#define EPOCH_TICKS 0x20000000L
#define TIME_LIMIT 0x40000000UL

/* A number of ticks above this is negative. */
#define MOST_TICKS ((int64_t)0xfff00000UL)

/* Of the context that runs. The assembly of ct_totals_usual.h knows the order. */
static struct {
  uint32_t limit; /* TIME_LIMIT, or 0 until the cost is measured */
  uint32_t key, done;
  uint32_t offset, fraction; /* the clock less the context's time */
  struct cost {
    uint32_t fraction, ticks;
  } inside, outside;
  uint32_t first_reading;
  uint8_t has_looked, depth, task;
} live;

static struct context {
  _ct_tag_t id; /* the task's plus one, or the interrupt's number; 0 if no task has the slot */
  uint32_t epoch, time, done;
} contexts[CONTEXTS];

CT_INLINE int64_t widened(uint32_t ticks) {
  return ticks > MOST_TICKS ? (int64_t)(int32_t)ticks : (int64_t)ticks;
}

static CT_NOINLINE void keep_time_low(uint32_t now) {
  while (now - live.offset >= TIME_LIMIT && now - live.offset <= MOST_TICKS) {
    live.offset += EPOCH_TICKS;
    live.done -= EPOCH_TICKS;
    live.key += EPOCH;
  }
}

static void change_context(unsigned slot, uint32_t now) {
  struct context *context;
  if (CT_UNLIKELY(now - live.offset >= TIME_LIMIT))
    keep_time_low(now);
  if (SLOT_OF(live.key) < CONTEXTS) {
    context = &contexts[SLOT_OF(live.key)];
    context->epoch = live.key & ~0xffUL;
    context->time = now - live.offset;
    context->done = live.done;
  }
  if (slot < CONTEXTS) {
    context = &contexts[slot];
    live.key = (context->epoch & ~0xffUL) | slot;
    live.done = context->done;
    live.offset = now - context->time;
  }
}

/* The task's own, or else a free one. */
static unsigned slot_of_task(_ct_tag_t id) {
  unsigned slot, spare = OTHER_TASKS;
  for (slot = FIRST_TASK; slot < OTHER_TASKS; slot++) {
    if (contexts[slot].id == id + 1)
      return slot;
    if (!contexts[slot].id && spare == OTHER_TASKS)
      spare = slot;
  }
  return spare;
}

enum change { TASK_ENTERS, TASK_EXITS, TASK_ENDS, ISR_ENTERS, ISR_EXITS };

/* What this takes itself goes to no context. */
static void follow(enum change change, _ct_tag_t id) {
  const ct_lock_t lock = ct_port_lock();
  unsigned depth, slot;
  uint32_t now;
  if (CT_LOCK_FAILED())
    return;
  now = ct_now();
  depth = live.depth <= CT_TOTALS_NESTING ? live.depth : 0;
  if (change == ISR_ENTERS) {
    if (depth < CT_TOTALS_NESTING)
      contexts[++depth].id = id;
  } else if (change == ISR_EXITS) {
    for (slot = depth; slot && contexts[slot].id != id;)
      slot--;
    depth = slot ? slot - 1 : depth;
  } else if (change == TASK_EXITS) {
    live.task = 0;
  } else {
    slot = slot_of_task(id);
    contexts[slot].id = change == TASK_ENTERS ? id + 1 : 0;
    if (change == TASK_ENTERS)
      live.task = (uint8_t)slot;
    /* Calls that span a switch between two such tasks must see that they do. */
    if (slot == OTHER_TASKS) {
      change_context(0, now);
      contexts[slot].epoch += EPOCH;
    }
  }
  live.depth = (uint8_t)depth;
  change_context(depth ? depth : live.task, now);
  live.offset += ct_now() - now;
  ct_port_unlock(lock);
}

#if CT_TASK_EVENTS
#define PASS_ON(call) call
#else
#define PASS_ON(call) ((void)0)
#endif

void ct_task_event(_ct_tag_t event, _ct_tag_t id, const char *name) {
  (void)name;
  PASS_ON(ct_send_task_event(event, id, name));
  if (event == CT_TAG_TASK_ENTER)
    follow(TASK_ENTERS, id);
  else if (event == CT_TAG_TASK_EXIT)
    follow(TASK_EXITS, id);
  else if (event == CT_TAG_TASK_DELETE)
    follow(TASK_ENDS, id);
}

void ct_task_create(_ct_tag_t id, const char *name) {
  (void)id, (void)name;
  PASS_ON(ct_send_task_create(id, name));
}

void ct_task_rename(_ct_tag_t id, const char *name) {
  (void)id, (void)name;
  PASS_ON(ct_send_task_rename(id, name));
}

void ct_task_delete(_ct_tag_t id) {
  PASS_ON(ct_send_task_delete(id));
  follow(TASK_ENDS, id);
}

void ct_task_enter(_ct_tag_t id) {
  PASS_ON(ct_send_task_enter(id));
  follow(TASK_ENTERS, id);
}

void ct_task_exit(_ct_tag_t id) {
  follow(TASK_EXITS, id);
  PASS_ON(ct_send_task_exit(id));
}

void ct_task_switch(_ct_tag_t from, _ct_tag_t to) {
  (void)from;
  PASS_ON(follow(TASK_EXITS, from));
  PASS_ON(ct_send_task_switch(from, to));
  follow(TASK_ENTERS, to);
}

void ct_isr_enter(unsigned number) {
  follow(ISR_ENTERS, number);
  PASS_ON(ct_send_isr_enter(number));
}

void ct_isr_exit(unsigned number) {
  PASS_ON(ct_send_isr_exit(number));
  follow(ISR_EXITS, number);
}

/* The recorder, if something has linked it, keeps a clock of its own. */
void ct_send_clock_tick(void) __attribute__((__weak__));

void ct_clock_tick(void) {
  const ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  ct_clock_period();
  keep_time_low(ct_now());
  if (ct_send_clock_tick)
    ct_send_clock_tick();
  ct_port_unlock(lock);
}

/* Here too, so that hooks link no event's code by these. */
unsigned long ct_lock(void) {
  ct_lock_t state = ct_port_lock();
  (void)CT_LOCK_FAILED();
  return state;
}

void ct_unlock(unsigned long state) { ct_port_unlock((ct_lock_t)state); }

#endif
