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

#if CT_CORES > 1
#define LAST_OBJECT RECORDER.object
#define own_site() 0
#define forget_site() ((void)0)
#else
/* One core puts its events in no order with others, so that number is free. */
#define LAST_OBJECT RECORDER.coder.order

static CT_BULK struct {
  _ct_tag_t site, task;
} call;

CT_INLINE _ct_tag_t own_site(void) {
  return call.site && call.task == ct_recorder.running ? call.site : 0;
}
#define forget_site() (call.site = 0)
#endif

CT_INLINE uint8_t *put_form(uint8_t *at, unsigned form) {
#if defined(__ARM_FEATURE_UNALIGNED) && defined(__ARMEL__) && defined(__GNUC__)
  const uint16_t both = (uint16_t)(CT_OTHER_EXTRA | form << 8);
  __builtin_memcpy(at, &both, sizeof both);
#else
  at[0] = CT_OTHER_EXTRA;
  at[1] = (uint8_t)form;
#endif
  return at + 2;
}

/* `change` is the ID, XORed as ct_wire.h says. */
CT_INLINE uint8_t *put_brief(uint8_t *at, uint32_t ticks, unsigned form, _ct_tag_t change) {
  _ct_tag_t site;
  at = ct_put_head(at, ticks, CT_OP_OTHER);
  if (!CT_UNLIKELY((site = own_site()) != 0))
    return ct_put_number(put_form(at, form), change);
  /* The reader keeps the site of a wait. */
  if (form >= FORM_OF(CT_TAG_TASK_WAIT))
    forget_site();
  return ct_put_number(ct_put_number(put_form(at, form + 1), change), site);
}

static CT_NOINLINE void send_brief(_ct_tag_t id, unsigned form) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  uint8_t *at;
  uint32_t ticks;
  if (CT_IS_STRAY(lock))
    return;
  if (begin(CT_ON(core, TASKS_RUN), BRIEF_BYTES, &at, &ticks)) {
    _ct_tag_t change = id ^ RECORDER.coder.task;
    if (form != FORM_OF(CT_TAG_TASK_READY)) {
      change = id ^ LAST_OBJECT;
      if (id || form != FORM_OF(CT_TAG_TASK_WAIT))
        LAST_OBJECT = id;
    }
    commit(CT_ON(core, put_brief(at, ticks, form, change)));
  }
  ct_port_unlock(lock);
}

#if CT_CORES > 1 || CT_SMALL_STACK
#define send_often send_brief
#else
/* Takes and gives are worth a copy each. Its only call is its last act, so it saves few registers.
 */
CT_INLINE void send_often(_ct_tag_t id, unsigned form) {
  ct_lock_t lock = ct_port_lock();
  _ct_tag_t change;
  uint32_t now;
  if (CT_LOCK_FAILED())
    return;
  now = ct_now();
  if (CT_UNLIKELY(!fits(&ct_recorder, &LAST_BYTE, now, BRIEF_BYTES))) {
    ct_port_unlock(lock);
    send_brief(id, form);
    return;
  }
  change = id ^ LAST_OBJECT;
  LAST_OBJECT = id;
  commit(put_brief(ct_recorder.cursor, ticks_to(&ct_recorder, now), form, change));
  ct_port_unlock(lock);
}
#endif

void ct_object_take(_ct_tag_t id) { send_often(id, FORM_OF(CT_TAG_OBJECT_TAKE)); }

void ct_object_give(_ct_tag_t id) { send_often(id, FORM_OF(CT_TAG_OBJECT_GIVE)); }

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

CT_INLINE void keep_site(_ct_tag_t tag, ct_lock_t lock) {
  call.site = tag & CT_TAG_SITE_MASK;
  call.task = ct_recorder.running;
  ct_port_unlock(lock);
}

static CT_NOINLINE void replace_site(_ct_tag_t tag, ct_lock_t lock) {
  _ct_tag_t task = call.task;
  ct_event(CT_TAG_BLOCKING_CALL_OF | (call.site & CT_TAG_SITE_MASK), &task, 1);
  keep_site(tag, lock);
}

void ct_blocking_call(_ct_tag_t tag) {
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  if (CT_UNLIKELY(call.site != 0))
    replace_site(tag, lock);
  else
    keep_site(tag, lock);
}

static CT_NOINLINE void send_end_of_call(ct_lock_t lock) {
  uint8_t *at;
  uint32_t ticks;
  if (begin(TASKS_RUN, CT_SHORT_BYTES, &at, &ticks))
    commit(ct_put_event(at, ticks, CT_TAG_BLOCKING_CALL | CT_FOREIGN_SITE, 0, 0));
  ct_port_unlock(lock);
}

void ct_blocking_call_end(void) {
  ct_lock_t lock = ct_port_lock();
  if (CT_LOCK_FAILED())
    return;
  if (CT_UNLIKELY(!own_site())) {
    send_end_of_call(lock);
    return;
  }
  forget_site();
  ct_port_unlock(lock);
}

#endif

#else
#include "ct_waits_as_tags.h"
#endif
