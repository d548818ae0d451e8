/* NuttX's mutexes, semaphores and message queues; part of ct_nuttx.c. The kernel has no hooks for
   them, so waits.opt has the linker send its calls here. The linker leaves a call alone that stays
   within one file, which is why sem_wait has a wrapper as well as nxsem_wait. */
#include <nuttx/fs/fs.h>
#include <nuttx/mqueue.h>
#include <nuttx/semaphore.h>

#define CT_ID(pointer) ((_ct_tag_t)(pointer))
#define CT_WRAP(result, name, parameters)                                                          \
  result __real_##name parameters;                                                                 \
  result __wrap_##name parameters;                                                                 \
  result __wrap_##name parameters

/* An object with a static initializer meets no function before its first use, so each is announced
   then. This remembers which have been. One that finds no place stays of an unknown kind. */
#ifndef CT_NUTTX_OBJECTS
#define CT_NUTTX_OBJECTS 127
#endif
#define CT_PLACES_TRIED 8

static struct ct_object {
  const void *address;
  int16_t count; /* of a queue, as the events have it */
  uint8_t kind;
} ct_objects[CT_NUTTX_OBJECTS + CT_PLACES_TRIED];

static struct ct_core {
  bool has_switched, will_wait;
} ct_cores[CT_SCHEDULER_CORES + 1];
#define ct_core (ct_cores[ct_scheduler_core()])

/* Among the places for `address`, the one that holds `wanted`. */
static struct ct_object *ct_find(const void *address, const void *wanted) {
  struct ct_object *first = &ct_objects[(uintptr_t)address / 4 % CT_NUTTX_OBJECTS], *place;
  for (place = first; place < first + CT_PLACES_TRIED; place++)
    if (place->address == wanted)
      return place;
  return NULL;
}

static void ct_forget(const void *address) {
  struct ct_object *place = address ? ct_find(address, address) : NULL;
  if (place) {
    ct_object_delete(CT_ID(address));
    place->address = NULL;
  }
}

/* Call this in a critical section. Gives null if there is no place. */
static struct ct_object *ct_announce(const void *address, unsigned kind, const char *name) {
  struct ct_object *place;
  ct_forget(address);
  place = ct_find(address, NULL);
  if (place) {
    ct_object_create(CT_ID(address), kind, name);
    place->kind = (uint8_t)kind;
    place->count = 0;
    place->address = address;
  }
  return place;
}

static struct ct_object *ct_known(const void *address, unsigned kind) {
  struct ct_object *place = ct_find(address, address);
  return place && place->kind == kind ? place : NULL;
}

static void ct_send_count(sem_t *sem) {
  int count = atomic_read(NXSEM_COUNT(sem));
  if (!NXSEM_IS_MUTEX(sem))
    ct_object_level(CT_ID(sem), count > 0 ? (_ct_tag_t)count : 0, 0);
}

static void ct_meet(sem_t *sem) {
  unsigned kind = NXSEM_IS_MUTEX(sem) ? CT_MUTEX : CT_SEMAPHORE;
  if (!ct_known(sem, kind)) {
    irqstate_t state = enter_critical_section();
    if (!ct_known(sem, kind) && ct_announce(sem, kind, NULL))
      ct_send_count(sem);
    leave_critical_section(state);
  }
}

/* Interrupts are off from the deed to its event, so that no task finds a mutex held by nobody. */
static int ct_take(sem_t *sem, int (*take)(sem_t *)) {
  irqstate_t state = up_irq_save();
  int result;
  ct_meet(sem);
  ct_core.has_switched = false;
  result = take(sem);
  /* The task that gave a mutex up has spoken for its waiter. */
  if (result == OK && !(NXSEM_IS_MUTEX(sem) && ct_core.has_switched))
    ct_object_take(CT_ID(sem));
  up_irq_restore(state);
  return result;
}

static int ct_try(sem_t *sem, int (*take)(sem_t *)) {
  irqstate_t state = up_irq_save();
  int result = ct_take(sem, take);
  if (result != OK && !ct_core.will_wait)
    ct_object_miss(CT_ID(sem));
  ct_core.will_wait = false;
  up_irq_restore(state);
  return result;
}

/* A robust mutex whose holder has died is reset, and then given by a task that does not hold it. */
static bool ct_was_reset(sem_t *sem) {
  return NXSEM_IS_MUTEX(sem) &&
         ((uint32_t)atomic_read(NXSEM_MHOLDER(sem)) & ~NXSEM_MBLOCKING_BIT) == NXSEM_MRESET;
}

static int ct_give(sem_t *sem, int (*give)(sem_t *)) {
  irqstate_t state = up_irq_save();
  int result;
  ct_meet(sem);
  if (!ct_was_reset(sem))
    ct_object_give(CT_ID(sem));
  result = give(sem);
  if (result != OK)
    ct_send_count(sem);
  up_irq_restore(state);
  return result;
}

CT_WRAP(int, nxsem_wait, (sem_t * sem)) { return ct_take(sem, __real_nxsem_wait); }

CT_WRAP(int, nxsem_wait_uninterruptible, (sem_t * sem)) {
  return ct_take(sem, __real_nxsem_wait_uninterruptible);
}

/* A thread may be cancelled in here, and must not end with interrupts off. */
CT_WRAP(int, sem_wait, (sem_t * sem)) {
  int result;
  if (sem)
    ct_meet(sem);
  result = __real_sem_wait(sem);
  if (result == OK)
    ct_object_take(CT_ID(sem));
  return result;
}

CT_WRAP(int, nxsem_trywait, (sem_t * sem)) { return ct_try(sem, __real_nxsem_trywait); }

CT_WRAP(int, sem_trywait, (sem_t * sem)) {
  return sem ? ct_try(sem, __real_sem_trywait) : __real_sem_trywait(sem);
}

/* A wait with a timeout starts with a try, whose failure is no miss. */
#define CT_WRAP_TIMED(name, parameters, arguments, waits)                                          \
  CT_WRAP(int, name, parameters) {                                                                 \
    irqstate_t state = up_irq_save();                                                              \
    int result;                                                                                    \
    ct_core.will_wait = waits;                                                                     \
    result = __real_##name arguments;                                                              \
    ct_core.will_wait = false;                                                                     \
    up_irq_restore(state);                                                                         \
    return result;                                                                                 \
  }
CT_WRAP_TIMED(nxsem_clockwait, (sem_t * sem, clockid_t clock, const struct timespec *until),
              (sem, clock, until), true)
CT_WRAP_TIMED(nxsem_tickwait, (sem_t * sem, uint32_t ticks), (sem, ticks), ticks != 0)
CT_WRAP_TIMED(nxsem_tickwait_uninterruptible, (sem_t * sem, uint32_t ticks), (sem, ticks),
              ticks != 0)

CT_WRAP(int, nxsem_post, (sem_t * sem)) { return ct_give(sem, __real_nxsem_post); }

CT_WRAP(int, sem_post, (sem_t * sem)) {
  return sem ? ct_give(sem, __real_sem_post) : __real_sem_post(sem);
}

CT_WRAP(int, nxsem_post_slow, (sem_t * sem)) {
  irqstate_t state = enter_critical_section();
  int result;
  if (NXSEM_IS_MUTEX(sem) && !dq_empty(SEM_WAITLIST(sem)))
    ct_object_take_for(CT_ID(sem), CT_ID(dq_peek(SEM_WAITLIST(sem))));
  result = __real_nxsem_post_slow(sem);
  leave_critical_section(state);
  return result;
}

/* Whoever held it does so no more: it is as good as new. */
CT_WRAP(int, nxsem_reset, (sem_t * sem, int16_t count)) {
  int result;
  ct_forget(sem);
  result = __real_nxsem_reset(sem, count);
  ct_meet(sem);
  ct_send_count(sem);
  return result;
}

CT_WRAP(int, nxsem_init, (sem_t * sem, int shared, int32_t count)) {
  ct_forget(sem);
  return __real_nxsem_init(sem, shared, count);
}

CT_WRAP(int, sem_init, (sem_t * sem, int shared, unsigned count)) {
  ct_forget(sem);
  return __real_sem_init(sem, shared, count);
}

CT_WRAP(int, nxsem_destroy, (sem_t * sem)) {
  ct_forget(sem);
  return __real_nxsem_destroy(sem);
}

#ifdef CONFIG_DISABLE_MQUEUE
static bool ct_is_full_queue(const void *object) {
  (void)object;
  return false;
}
#else
static bool ct_is_full_queue(const void *object) {
  const struct mqueue_inode_s *queue = object;
  return ct_known(object, CT_QUEUE) && queue->nmsgs >= queue->maxmsgs;
}

static void ct_send_fill(const struct mqueue_inode_s *queue, int count) {
  ct_object_level(CT_ID(queue), (_ct_tag_t)count, (_ct_tag_t)queue->maxmsgs);
}

static struct ct_object *ct_meet_queue(const struct mqueue_inode_s *queue) {
  struct ct_object *place = ct_known(queue, CT_QUEUE);
  if (!place && (place = ct_announce(queue, CT_QUEUE, queue->inode->i_name)) != NULL)
    ct_send_fill(queue, 0);
  return place;
}

/* The queue has changed by `step`. Since then, a task that polls it may have changed it again. */
static void ct_follow_queue(const struct mqueue_inode_s *queue, int step) {
  struct ct_object *place = ct_meet_queue(queue);
  int before = queue->nmsgs - step;
  if (before < 0 || before > queue->maxmsgs)
    before = queue->nmsgs;
  if (place && place->count != before)
    ct_send_fill(queue, before);
  (step > 0 ? ct_object_give : ct_object_take)(CT_ID(queue));
  if (before == queue->nmsgs)
    ct_send_fill(queue, before);
  if (place)
    place->count = queue->nmsgs;
}

CT_WRAP(void, nxmq_notify_send, (struct mqueue_inode_s * queue)) {
  ct_follow_queue(queue, 1);
  __real_nxmq_notify_send(queue);
}

CT_WRAP(void, nxmq_notify_receive, (struct mqueue_inode_s * queue)) {
  ct_follow_queue(queue, -1);
  __real_nxmq_notify_receive(queue);
}

struct mqueue_msg_s;
CT_WRAP(int, nxmq_wait_receive,
        (struct mqueue_inode_s * queue, struct mqueue_msg_s **message, const struct timespec *until,
         clock_t ticks)) {
  ct_meet_queue(queue);
  return __real_nxmq_wait_receive(queue, message, until, ticks);
}

CT_WRAP(void, nxmq_free_msgq, (struct mqueue_inode_s * queue)) {
  ct_forget(queue);
  __real_nxmq_free_msgq(queue);
}
#endif
