/* The events of waits that come as often as task switches do.

   A blocking call that does not block sends no event of its own. Its site waits here, and goes with
   the events that the kernel sends meanwhile. It is sent apart only to make room for another.
   On several cores the task might move meanwhile, so there the site is an event after all. */
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE

#include "ct_recorder.h"

#define KIND_OF(tag) ((unsigned)(((tag) - CT_TAG_OBJECT_TAKE) >> CT_TAG_TYPE_SHIFT))
#define FORM_OF(tag) (KIND_OF(tag) << CT_EXTRA_COUNT_BITS | 1)
#define BRIEF_BYTES (2 * CT_NUMBER_BYTES + 5)

#if CT_CORES == 1
static CT_BULK struct {
  _ct_tag_t site, task;
} call;

CT_INLINE int is_own_call(void) { return call.site && call.task == ct_recorder.running; }
#endif

static CT_NOINLINE void send_brief(_ct_tag_t id, unsigned form) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  if (begin(CT_ON(core, TASKS_RUN), BRIEF_BYTES, &at, &ticks)) {
    at = ct_put_head(at, ticks, CT_OP_OTHER);
    *at++ = CT_OTHER_EXTRA;
    id ^= RECORDER.coder.task;
#if CT_CORES > 1
    *at++ = (uint8_t)form;
#else
    if (is_own_call()) {
      *at++ = (uint8_t)(form + 1);
      at = ct_put_number(at, id);
      id = call.site;
      /* The reader keeps the site of a wait. */
      if (form >= FORM_OF(CT_TAG_TASK_WAIT))
        call.site = 0;
    } else {
      *at++ = (uint8_t)form;
    }
#endif
    commit(CT_ON(core, ct_put_number(at, id)));
  }
  ct_port_unlock(lock);
}

void ct_object_take(_ct_tag_t id) { send_brief(id, FORM_OF(CT_TAG_OBJECT_TAKE)); }

void ct_object_give(_ct_tag_t id) { send_brief(id, FORM_OF(CT_TAG_OBJECT_GIVE)); }

void ct_object_miss(_ct_tag_t id) { send_brief(id, FORM_OF(CT_TAG_OBJECT_MISS)); }

void ct_task_ready(_ct_tag_t task) { send_brief(task, FORM_OF(CT_TAG_TASK_READY)); }

void ct_task_wait(_ct_tag_t object) { send_brief(object, FORM_OF(CT_TAG_TASK_WAIT)); }

void ct_task_wait_for_room(_ct_tag_t object) {
  send_brief(object, FORM_OF(CT_TAG_TASK_WAIT_FOR_ROOM));
}

#if CT_CORES > 1

void ct_blocking_call(_ct_tag_t tag) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  tag = CT_TAG_BLOCKING_CALL | (tag & CT_TAG_SITE_MASK);
  if (begin(core, TASKS_RUN, CT_SHORT_BYTES, &at, &ticks))
    commit(core, ct_put_event(at, ticks, (uint32_t)tag, 0, 0));
  ct_port_unlock(lock);
}

void ct_blocking_call_end(void) { ct_blocking_call(CT_FOREIGN_SITE); }

#else

static CT_NOINLINE void send_call(void) {
  _ct_tag_t task = call.task;
  ct_event(CT_TAG_BLOCKING_CALL_OF | (call.site & CT_TAG_SITE_MASK), &task, 1);
}

void ct_blocking_call(_ct_tag_t tag) {
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  if (CT_UNLIKELY(call.site != 0))
    send_call();
  call.site = tag & CT_TAG_SITE_MASK;
  call.task = ct_recorder.running;
  ct_port_unlock(lock);
}

void ct_blocking_call_end(void) {
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  if (CT_UNLIKELY(!is_own_call()))
    ct_event(CT_TAG_BLOCKING_CALL | CT_FOREIGN_SITE, 0, 0);
  else
    call.site = 0;
  ct_port_unlock(lock);
}

#endif

#else
#include "ct_waits_as_tags.h"
#endif
