/* uC/OS-III's objects, waits and stacks; part of ct_ucos3.c. */

#define CT_ID(pointer) ((_ct_tag_t)(pointer))

/* The timer task waits on a condition, and passes its mutex around with no hook. The two are sent
   as one condition, which has no holder. */
#if OS_CFG_TMR_EN > 0 && defined(OS_TASK_PEND_ON_COND)
#define ct_is_of_timers(object) ((void *)(object) == &OSTmrCond || (void *)(object) == &OSTmrMutex)
#define CT_TIMERS CT_ID(&OSTmrMutex)
#else
#define ct_is_of_timers(object) 0
#define CT_TIMERS 0
#endif

/* It has left the ready list, but what for is not yet in its control block. */
static const OS_TCB *ct_blocking;

static unsigned ct_urgency(OS_PRIO priority) { return OS_CFG_PRIO_MAX - 1U - priority; }

static void ct_waits_create(const OS_TCB *task) {
  CPU_STK_SIZE guard = 0;
#if OS_CFG_TASK_STK_REDZONE_EN > 0
  guard = OS_CFG_TASK_STK_REDZONE_DEPTH;
#endif
  ct_task_stack(CT_ID(task), task->StkBasePtr + guard, (task->StkSize - guard) * sizeof(CPU_STK),
                task->Opt & OS_OPT_TASK_STK_CLR ? 0 : CT_NOT_PAINTED);
  ct_task_priority(CT_ID(task), ct_urgency(task->Prio));
  ct_object_create(CT_ID(task), CT_NOTIFICATION, task->NamePtr);
  ct_task_ready(CT_ID(task));
}

static void ct_waits_delete(const OS_TCB *task) {
  ct_task_stack_end(CT_ID(task));
  ct_object_delete(CT_ID(task));
}

/* Sends the wait before anything else can happen. A task's own semaphore and queue are one object,
   with the task's ID. */
static void ct_waits_settle(void) {
  unsigned long state = ct_lock();
  const OS_TCB *task = ct_blocking;
  ct_blocking = 0;
  if (task && task->TaskState == OS_TASK_STATE_DLY)
    ct_task_wait(0);
  else if (task && ct_is_of_timers(task->PendObjPtr))
    ct_task_wait(CT_TIMERS);
  else if (task)
    ct_task_wait(task->PendObjPtr ? CT_ID(task->PendObjPtr) : CT_ID(task));
  ct_unlock(state);
}

/* A task that stays in the state "ready" only changes its priority, or ends. */
void ct_ucos3_unlisted(const OS_TCB *task) {
  if (task->TaskState == OS_TASK_STATE_SUSPENDED)
    ct_task_suspend(CT_ID(task));
  else if (task->TaskState != OS_TASK_STATE_RDY)
    ct_blocking = task;
}

void ct_ucos3_ready(const OS_TCB *task) {
  ct_waits_settle();
  ct_task_ready(CT_ID(task));
}

void ct_ucos3_inherit(const OS_TCB *task, unsigned priority) {
  ct_task_inherit(CT_ID(task), ct_urgency((OS_PRIO)priority));
}

void ct_ucos3_priority(const OS_TCB *task) {
#if OS_CFG_MUTEX_EN > 0
  ct_task_priority(CT_ID(task), ct_urgency(task->BasePrio));
  ct_ucos3_inherit(task, task->Prio);
#else
  ct_task_priority(CT_ID(task), ct_urgency(task->Prio));
#endif
}

void ct_ucos3_miss(const void *object) {
  if (object)
    ct_object_miss(CT_ID(object));
}

#if OS_CFG_MUTEX_EN > 0
void ct_ucos3_mutex_create(const OS_MUTEX *mutex, const char *name) {
  ct_object_create(CT_ID(mutex), ct_is_of_timers(mutex) ? CT_CONDITION : CT_MUTEX, name);
}

/* To the kernel, a take that nests is a failure. */
void ct_ucos3_mutex_failed(const OS_MUTEX *mutex) {
  if (mutex && mutex->OwnerTCBPtr == OSTCBCurPtr && OSIntNestingCtr == 0)
    ct_object_take(CT_ID(mutex));
  else
    ct_ucos3_miss(mutex);
}

/* A task that is deleted gives up what it holds. */
void ct_ucos3_mutex_post(const OS_MUTEX *mutex) {
  if (mutex->OwnerTCBPtr == OSTCBCurPtr)
    ct_object_give(CT_ID(mutex));
  else
    ct_object_give_for(CT_ID(mutex), CT_ID(mutex->OwnerTCBPtr));
}
#endif

#if OS_CFG_Q_EN > 0
/* The post is still to come. A waiter gets its message without the queue. */
void ct_ucos3_queue_post(const OS_Q *queue, unsigned options) {
  unsigned long state = ct_lock();
  const OS_TCB *waiter = queue->PendList.HeadPtr;
  /* No hook tells of a flush. */
  if (queue->MsgQ.NbrEntries == 0)
    ct_object_level(CT_ID(queue), 0, queue->MsgQ.NbrEntriesSize);
  if (!waiter && queue->MsgQ.NbrEntries < queue->MsgQ.NbrEntriesSize && OSMsgPool.NbrFree != 0)
    ct_object_give(CT_ID(queue));
  else if (!waiter)
    ct_object_miss(CT_ID(queue));
  for (; waiter; waiter = options & OS_OPT_POST_ALL ? waiter->PendNextPtr : 0) {
    ct_object_give(CT_ID(queue));
    ct_object_take_for(CT_ID(queue), CT_ID(waiter));
  }
  ct_unlock(state);
}
#endif
