/* The software probe's ctTag and ctDataTag. */
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE

#ifndef CT_CURRENT_TASK
#define CT_CURRENT_TASK() ct_running_task()
#endif

#if CT_CORES > 1
#include "ct_pending_cores.h"
#define ADD_TAG(task, value) ct_add_tag(core, task, value)
#define TAKE_TAGS(task, tag, end) ct_take_tags(core, task, tag, end)

void ct_core_data_tag(_ct_tag_t value) { ctDataTag(value); }

void ct_core_ctrl_tag(_ct_tag_t tag) { ctTag(tag); }
#else
#include "ct_pending.h"
static CT_BULK struct ct_pending pending;
#define ADD_TAG(task, value) ct_pending_add(&pending, task, value)
#define TAKE_TAGS(task, tag, end) ct_pending_take(&pending, task, tag, end)
#endif

void ctDataTag(_ct_tag_t value) {
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  if (CT_IS_STRAY(lock))
    return;
  if (!CT_LOCK_FAILED())
    ADD_TAG((_ct_tag_t)(CT_CURRENT_TASK()), value);
  ct_port_unlock(lock);
}

void ctTag(_ct_tag_t tag) {
  static const _ct_tag_t one = 1;
  /* Not on the stack, which may be a small task's; the lock guards it. */
  static CT_BULK _ct_tag_t room CT_EACH_CORE[CT_PENDING_TAGS];
  ct_lock_t lock = ct_port_lock();
  CT_THIS_CORE;
  _ct_tag_t *end, *data;
  if (CT_LOCK_FAILED() || CT_IS_STRAY(lock))
    return;
  end = CT_OWN(room) + CT_PENDING_TAGS;
  data = TAKE_TAGS((_ct_tag_t)(CT_CURRENT_TASK()), tag, end);
  if (data)
    ct_event(tag, data, (unsigned)(end - data));
  else
    ct_event(CT_TAG_LOST, &one, 1);
  ct_port_unlock(lock);
}

#endif
