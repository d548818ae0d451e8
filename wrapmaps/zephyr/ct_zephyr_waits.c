/* Zephyr's objects, waits and stacks; part of ct_zephyr.c. */
#include <zephyr/init.h>

static struct {
  const char *object;
  unsigned bytes;
  int for_room;
} ct_next_wait;

/* What K_MUTEX_DEFINE and its kin define meets no function, but the linker lists it. A release may
   lack a list. */
#define CT_EACH_DEFINED(type, announce)                                                            \
  do {                                                                                             \
    extern struct type _##type##_list_start[] __attribute__((weak));                               \
    extern struct type _##type##_list_end[] __attribute__((weak));                                 \
    struct type *object;                                                                           \
    for (object = _##type##_list_start; object < _##type##_list_end; object++)                     \
      (announce);                                                                                  \
  } while (0)

static struct k_thread *ct_running(void) { return _kernel.cpus[0].current; }

/* A thread starts with its node. */
static void *ct_first_waiter(_wait_q_t *waiters) {
#ifdef CONFIG_WAITQ_SCALABLE
  return rb_get_min(&waiters->waitq.tree);
#else
  return sys_dlist_peek_head(&waiters->waitq);
#endif
}

/* In older releases, SysTick's handler does not report itself. */
void ct_zephyr_send(void (*send)(_ct_tag_t), const void *subject) {
  unsigned long state = ct_lock();
  int has_entered = ct_scheduler_enter_if_unreported_isr();
  send(CT_ID(subject));
  if (has_entered)
    ct_scheduler_isr_exit(CT_ISR_NUMBER());
  ct_unlock(state);
}

void ct_zephyr_create_sem(struct k_sem *sem) {
  CT_CREATE(sem, CT_SEMAPHORE);
  ct_object_level(CT_ID(sem), sem->count, sem->limit);
}

void ct_zephyr_create_msgq(struct k_msgq *msgq) {
  CT_CREATE(msgq, CT_QUEUE);
  ct_object_level(CT_ID(msgq), msgq->used_msgs, msgq->max_msgs);
}

void ct_zephyr_create_stack(struct k_stack *stack) {
  CT_CREATE(stack, CT_QUEUE);
  ct_object_level(CT_ID(stack), (_ct_tag_t)(stack->next - stack->base),
                  (_ct_tag_t)(stack->top - stack->base));
}

void ct_zephyr_count_if(int has_changed, struct k_queue *queue) {
  unsigned long state;
  _ct_tag_t count = 0;
  sys_sfnode_t *item;
  if (!has_changed)
    return;
  state = ct_lock();
  for (item = sys_sflist_peek_head(&queue->data_q); item; item = sys_sflist_peek_next(item))
    count++;
  ct_object_level(CT_ID(queue), count, 0);
  ct_unlock(state);
}

/* Whoever waits while the caller can do its part waits for just that, and is served at once. */
static void ct_exchange(const void *object, void *waiters, void (*send)(_ct_tag_t),
                        void (*send_for)(_ct_tag_t, _ct_tag_t)) {
  const void *waiter = ct_first_waiter(waiters);
  int has_entered = ct_scheduler_enter_if_unreported_isr();
  send(CT_ID(object));
  if (waiter)
    send_for(CT_ID(object), CT_ID(waiter));
  if (has_entered)
    ct_scheduler_isr_exit(CT_ISR_NUMBER());
}

void ct_zephyr_put(const void *object, void *waiters, int has_room) {
  if (has_room)
    ct_exchange(object, waiters, ct_object_give, ct_object_take_for);
}

void ct_zephyr_get(const void *object, void *waiters, int has_item) {
  if (has_item)
    ct_exchange(object, waiters, ct_object_take, ct_object_give_for);
}

/* Only the outermost take and give are sent, which suits a mutex whose kind is not known too. */
void ct_zephyr_locked(struct k_mutex *mutex, int result) {
  if (result != 0)
    ct_object_miss(CT_ID(mutex));
  else if (mutex->lock_count == 1)
    ct_object_take(CT_ID(mutex));
}

void ct_zephyr_unlock(struct k_mutex *mutex) {
  if (mutex->owner == ct_running() && mutex->lock_count == 1)
    ct_object_give(CT_ID(mutex));
}

void ct_zephyr_will_wait(const void *object, unsigned bytes, int for_room) {
  ct_next_wait.object = object;
  ct_next_wait.bytes = bytes;
  ct_next_wait.for_room = for_room;
}

/* All who poll share one wait queue, which is known by the first to come to it from k_poll. */
static const struct k_thread *ct_poller;
static const void *ct_pollers_queue;

void ct_zephyr_polls(int does) { ct_poller = does ? ct_running() : NULL; }

static bool ct_waits_for_work(struct k_thread *thread, const void *waiters) {
  if (thread == ct_poller && !ct_pollers_queue)
    ct_pollers_queue = waiters;
  return waiters == ct_pollers_queue ||
         waiters == &CONTAINER_OF(thread, struct k_work_q, thread)->notifyq;
}

/* Most objects start with their wait queue. A heap has no trace point before it waits again. */
static const void *ct_owner_of(const void *waiters) {
  const void *owner = waiters;
  CT_EACH_DEFINED(k_heap, owner = waiters == &object->wait_q ? object : owner);
  return owner;
}

/* A mailbox has its sender wait in no queue while the receiver takes the message. */
void ct_zephyr_pend(struct k_thread *thread, const void *waiters) {
  const bool was_told =
      waiters ? (uintptr_t)waiters - (uintptr_t)ct_next_wait.object < ct_next_wait.bytes
              : ct_next_wait.bytes != 0;
  ct_next_wait.bytes = 0;
  /* It also lets a dummy wait in the place of a sender that does not. */
  if (thread != ct_running())
    return;
  if (was_told)
    (ct_next_wait.for_room ? ct_task_wait_for_room : ct_task_wait)(CT_ID(ct_next_wait.object));
  else
    ct_task_wait(ct_waits_for_work(thread, waiters) ? CT_ID(thread) : CT_ID(ct_owner_of(waiters)));
}

void ct_zephyr_if_stopped(struct k_thread *thread) {
  unsigned long state = ct_lock();
  if (thread->base.thread_state & _THREAD_SUSPENDED)
    ct_task_suspend(CT_ID(thread));
  ct_unlock(state);
}

/* The kernel does not say whether a mutex is the cause. */
void ct_zephyr_priority(struct k_thread *thread) {
  unsigned long state = ct_lock();
  ct_task_priority(CT_ID(thread), (unsigned)(K_LOWEST_THREAD_PRIO - thread->base.prio));
  ct_unlock(state);
}

static bool ct_sleeps(const struct k_thread *thread) {
#ifdef _THREAD_SLEEPING
  return thread->base.thread_state & _THREAD_SLEEPING;
#else
  return thread->base.thread_state & _THREAD_SUSPENDED &&
         sys_dnode_is_linked(&thread->base.timeout.node);
#endif
}

/* The trace point of a sleep comes while the thread can still be preempted, so it is seen here. */
static void ct_waits_leave(struct k_thread *thread) {
  if (!thread || thread == ct_running())
    return;
  if (ct_sleeps(thread))
    ct_task_wait(0);
  else
    ct_zephyr_if_stopped(thread);
}

static void ct_waits_create(struct k_thread *thread) {
  const unsigned sentinel = IS_ENABLED(CONFIG_STACK_SENTINEL) ? 4 : 0;
  ct_task_stack(CT_ID(thread), (const char *)thread->stack_info.start + sentinel,
                thread->stack_info.size - sentinel,
                IS_ENABLED(CONFIG_INIT_STACKS) ? 0xaaaaaaaaUL : CT_NOT_PAINTED);
  ct_zephyr_priority(thread);
  ct_object_create(CT_ID(thread), CT_NOTIFICATION, k_thread_name_get(thread));
}

static void ct_waits_rename(struct k_thread *thread) {
  ct_object_rename(CT_ID(thread), k_thread_name_get(thread));
}

static void ct_waits_delete(struct k_thread *thread) {
  if (thread == ct_poller)
    ct_poller = NULL;
  ct_task_stack_end(CT_ID(thread));
}

static int ct_announce_defined_objects(void) {
  CT_EACH_DEFINED(k_mutex, CT_CREATE(object, CT_MUTEX));
  CT_EACH_DEFINED(k_sem, ct_zephyr_create_sem(object));
  CT_EACH_DEFINED(k_msgq, ct_zephyr_create_msgq(object));
  CT_EACH_DEFINED(k_stack, ct_zephyr_create_stack(object));
  CT_EACH_DEFINED(k_queue, CT_CREATE(object, CT_QUEUE));
  CT_EACH_DEFINED(k_fifo, CT_CREATE(object, CT_QUEUE));
  CT_EACH_DEFINED(k_lifo, CT_CREATE(object, CT_QUEUE));
  CT_EACH_DEFINED(k_condvar, CT_CREATE(object, CT_CONDITION));
  CT_EACH_DEFINED(k_event, CT_CREATE(object, CT_EVENT_FLAGS));
  CT_EACH_DEFINED(k_mem_slab, CT_CREATE(object, CT_POOL));
  CT_EACH_DEFINED(k_timer, CT_CREATE(object, CT_NOTIFICATION));
  CT_EACH_DEFINED(k_mbox, CT_CREATE(object, CT_STREAM));
  CT_EACH_DEFINED(k_pipe, CT_CREATE(object, CT_STREAM));
  return 0;
}
SYS_INIT(ct_announce_defined_objects, PRE_KERNEL_1, 0);
