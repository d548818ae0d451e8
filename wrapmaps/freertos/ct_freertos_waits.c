/* What the macros of ct_freertos_waits.h call. This is a part of ct_freertos.c. */
#include "list.h"

/* Tasks. */

/* An interrupt has said that this task is ready, and the kernel has yet to move it. It does so at
   once or, if the scheduler is suspended, in the task that resumes it. */
static _ct_tag_t ct_woken_early;

void ct_freertos_ready(_ct_tag_t task) {
  if (task == ct_woken_early)
    ct_woken_early = 0;
  else
    ct_task_ready(task);
}

void ct_freertos_time_out(_ct_tag_t task) {
  ct_task_timeout(task);
  ct_task_ready(task);
}

static void ct_forget_waking(_ct_tag_t task) {
  if (task == ct_woken_early)
    ct_woken_early = 0;
}

void ct_freertos_suspend(_ct_tag_t task) {
  ct_forget_waking(task);
  ct_task_suspend(task);
}

/* Most handlers do not report themselves. Such a one is entered just for these events. */
void ct_freertos_from_isr(void (*send)(_ct_tag_t), _ct_tag_t object, _ct_tag_t woken) {
  unsigned long state = ct_lock();
  int is_unreported = ct_scheduler_enter_unreported_isr();
  if (send)
    send(object);
  if (woken) {
    ct_task_ready(woken);
    ct_woken_early = woken;
  }
  if (is_unreported)
    ct_scheduler_isr_exit(CT_ISR_NUMBER());
  ct_unlock(state);
}

/* Stacks. */

#define CT_PAINT 0xa5

/* `end` lies a little before the true one, for the sake of alignment; paint shows by how much. */
void ct_freertos_prepare_stack(void *note, void *lowest, void *end, int is_painted) {
#if portSTACK_GROWTH < 0
  volatile unsigned char *at = (unsigned char *)(is_painted ? end : lowest);
  while (at < (unsigned char *)end)
    *at++ = CT_PAINT;
  while (is_painted && (_ct_tag_t)at % portBYTE_ALIGNMENT && *at == CT_PAINT)
    at++;
  *(ListItem_t *volatile *)note = (ListItem_t *)(_ct_tag_t)at;
#else
  (void)note, (void)lowest, (void)end, (void)is_painted;
#endif
}

void ct_freertos_add_task(_ct_tag_t task, unsigned priority, const void *lowest, const void *note) {
  ct_task_priority(task, priority);
#if portSTACK_GROWTH < 0
  ct_task_stack(task, lowest, (_ct_tag_t)(*(ListItem_t *const volatile *)note) - (_ct_tag_t)lowest,
                CT_PAINT * 0x01010101UL);
#else
#pragma message("ct: stacks are not recorded: they grow upwards")
  (void)lowest, (void)note;
#endif
}

/* Queues. Their type is private to queue.c, and StaticQueue_t is its public double. */

#define CT_MEMBER(queue, name) (((const volatile StaticQueue_t *)(queue))->name)
#define CT_IS_MUTEX(queue) (!CT_MEMBER(queue, pvDummy1[0]))
#define CT_COUNT_OF(queue) CT_MEMBER(queue, uxDummy4[0])
#define CT_LENGTH_OF(queue) CT_MEMBER(queue, uxDummy4[1])
#define CT_ITEM_SIZE_OF(queue) CT_MEMBER(queue, uxDummy4[2])
#if configUSE_QUEUE_SETS
#define CT_SET_OF(queue) CT_MEMBER(queue, pvDummy7)
#else
#define CT_SET_OF(queue) ((void *)0)
#endif

/* These index both the lists of waiting tasks and the locks that put off their waking. */
enum ct_side { CT_SENDERS, CT_RECEIVERS };
#define CT_IS_LOCKED(queue, side) (CT_MEMBER(queue, ucDummy5[side]) != 0xff)

static _ct_tag_t ct_next_to_wake(const void *queue, enum ct_side side) {
  const List_t *waiting = (const List_t *)&((const StaticQueue_t *)queue)->xDummy3[side];
  if (CT_IS_LOCKED(queue, side) || listLIST_IS_EMPTY(waiting))
    return 0;
  return (_ct_tag_t)listGET_OWNER_OF_HEAD_ENTRY(waiting);
}

/* The timer task waits for its queue in this way. */
void ct_freertos_delay_until(const void *event_list) {
  ct_task_wait(event_list ? (_ct_tag_t)event_list - offsetof(StaticQueue_t, xDummy3[CT_RECEIVERS])
                          : 0);
}

void ct_freertos_add_queue(const void *queue, int is_mutex) {
  ct_object_create((_ct_tag_t)queue,
                   is_mutex                 ? CT_MUTEX
                   : CT_ITEM_SIZE_OF(queue) ? CT_QUEUE
                                            : CT_SEMAPHORE,
                   0);
  if (!is_mutex)
    ct_object_level((_ct_tag_t)queue, 0, CT_LENGTH_OF(queue));
}

void ct_freertos_reset_queue(const void *queue, int is_new) {
  if (queue && !is_new)
    ct_object_level((_ct_tag_t)queue, 0, CT_LENGTH_OF(queue));
}

/* A send to a full queue replaces an item. Returns whether this one does. */
static int ct_drop_overwritten(const void *queue) {
  _ct_tag_t length = CT_LENGTH_OF(queue);
  if (CT_COUNT_OF(queue) < length)
    return 0;
  ct_object_level((_ct_tag_t)queue, length - 1, length);
  return 1;
}

/* The kernel gives each new mutex once, which no task has taken. A mutex never uses its place to
   write to, so that can tell the first give from the others. */
void ct_freertos_give_one_slot(void *queue, void *write_to) {
  int8_t **unused = (int8_t **)write_to;
  if (!CT_IS_MUTEX(queue)) {
    ct_drop_overwritten(queue);
  } else if (*unused) {
    *unused = 0;
    return;
  }
  ct_object_give((_ct_tag_t)queue);
}

/* The set that an interrupt is about to tell of its member's new item. */
static const void *ct_set_from_isr;

void ct_freertos_give_from_isr(const void *queue) {
  const void *set = CT_SET_OF(queue);
  if (!ct_drop_overwritten(queue) && !CT_IS_LOCKED(queue, CT_RECEIVERS))
    ct_set_from_isr = set;
  ct_freertos_from_isr(ct_object_give, (_ct_tag_t)queue,
                       set ? 0 : ct_next_to_wake(queue, CT_RECEIVERS));
}

void ct_freertos_take_from_isr(const void *queue) {
  ct_freertos_from_isr(ct_object_take, (_ct_tag_t)queue, ct_next_to_wake(queue, CT_SENDERS));
}

void ct_freertos_give_set(const void *set) {
  if (set == ct_set_from_isr)
    ct_freertos_from_isr(ct_object_give, (_ct_tag_t)set, ct_next_to_wake(set, CT_RECEIVERS));
  else
    ct_object_give((_ct_tag_t)set);
  ct_set_from_isr = 0;
}

/* A stream buffer blocks a task by waiting for a notification. This many such waits at a time are
   put down to their buffer, and any more to the notification. */
#ifndef CT_FREERTOS_STREAM_WAITS
#define CT_FREERTOS_STREAM_WAITS (8 * CT_SCHEDULER_CORES)
#endif

#define CT_FOR_ROOM 1UL
static volatile struct ct_stream_wait {
  _ct_tag_t task;
  _ct_tag_t stream; /* with CT_FOR_ROOM */
} ct_stream_waits[CT_FREERTOS_STREAM_WAITS];
static unsigned char ct_has_streams;

void ct_freertos_add_stream(_ct_tag_t stream) {
  ct_has_streams = 1;
  ct_object_create(stream, CT_STREAM, 0);
}

/* `task` is 0 if it has been notified already. Each core fills other entries, so none needs a lock
   against the others. */
void ct_freertos_await_stream(_ct_tag_t task, _ct_tag_t stream, int for_room) {
  unsigned long state = ct_lock();
  unsigned at = ct_scheduler_core();
  while (at < CT_FREERTOS_STREAM_WAITS && ct_stream_waits[at].task)
    at += CT_SCHEDULER_CORES;
  if (at < CT_FREERTOS_STREAM_WAITS) {
    ct_stream_waits[at].stream = for_room ? stream | CT_FOR_ROOM : stream;
    ct_stream_waits[at].task = task;
  }
  ct_unlock(state);
}

static volatile struct ct_stream_wait *ct_stream_wait_of(_ct_tag_t task) {
  unsigned at;
  for (at = 0; ct_has_streams && at < CT_FREERTOS_STREAM_WAITS; at++)
    if (ct_stream_waits[at].task == task)
      return &ct_stream_waits[at];
  return 0;
}

static int ct_end_stream_wait(_ct_tag_t task) {
  volatile struct ct_stream_wait *wait = ct_stream_wait_of(task);
  if (wait)
    wait->task = 0;
  return wait != 0;
}

/* Notifications. */

#define CT_AWAITS_NOTIFICATION 1

/* They bear their task's name, from the second on with the index: "worker[1]". */
void ct_freertos_add_notifications(const volatile void *first, unsigned count, const char *name) {
  char indexed[32];
  unsigned index, length, digit;
  for (length = 0; name[length] && length < sizeof indexed - sizeof "[999]"; length++)
    indexed[length] = name[length];
  for (index = 0; index < count; index++) {
    char *at = indexed + length;
    *at++ = '[';
    for (digit = 100; digit; digit /= 10)
      if (index >= digit)
        *at++ = (char)('0' + index / digit % 10);
    *at++ = ']';
    *at = 0;
    ct_object_create((_ct_tag_t)first + index, CT_NOTIFICATION, index ? indexed : name);
  }
}

/* From version 11 on, an interrupt may have notified the task since it decided to block. */
void ct_freertos_await_notification(_ct_tag_t task, const volatile void *state) {
  volatile struct ct_stream_wait *wait = ct_stream_wait_of(task);
  _ct_tag_t object = wait ? wait->stream & ~CT_FOR_ROOM : (_ct_tag_t)state;
  unsigned long interrupts = ct_lock();
  if (*(const volatile uint8_t *)state == CT_AWAITS_NOTIFICATION)
    (wait && wait->stream & CT_FOR_ROOM ? ct_task_wait_for_room : ct_task_wait)(object);
  ct_unlock(interrupts);
}

void ct_freertos_take_notification(_ct_tag_t task, const volatile void *state, int got) {
  if (!ct_end_stream_wait(task))
    (got ? ct_object_take : ct_object_miss)((_ct_tag_t)state);
}

/* A stream buffer's notification is bare of any value, and the buffer has events of its own. */
void ct_freertos_notify(_ct_tag_t task, const volatile void *state, int given, int is_bare) {
  if (!is_bare || !ct_stream_wait_of(task))
    (given ? ct_object_give : ct_object_miss)((_ct_tag_t)state);
}

void ct_freertos_notify_from_isr(_ct_tag_t task, const volatile void *state, int given, int is_bare,
                                 int wakes) {
  void (*send)(_ct_tag_t) = given ? ct_object_give : ct_object_miss;
  ct_freertos_from_isr(is_bare && ct_stream_wait_of(task) ? 0 : send, (_ct_tag_t)state,
                       wakes ? task : 0);
}

void ct_freertos_end_task(_ct_tag_t task, const volatile void *notifications, unsigned count) {
  ct_forget_waking(task);
  ct_end_stream_wait(task);
  while (count)
    ct_object_delete((_ct_tag_t)notifications + --count);
  ct_task_stack_end(task);
}
