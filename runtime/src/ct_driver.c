/* The software probe's ctTag and ctDataTag. */
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE

#include "ct_pending.h"

#ifndef CT_CURRENT_TASK
#define CT_CURRENT_TASK() ct_running_task()
#endif

static CT_BULK struct ct_pending pending;

void ctDataTag(_ct_tag_t value) {
  ct_lock_t lock = ct_port_lock();
  if (!CT_LOCK_FAILED())
    ct_pending_add(&pending, (_ct_tag_t)(CT_CURRENT_TASK()), value);
  ct_port_unlock(lock);
}

void ctTag(_ct_tag_t tag) {
  static const _ct_tag_t one = 1;
  /* Not on the stack, which may be a small task's; the lock guards it. */
  static CT_BULK _ct_tag_t room[CT_PENDING_TAGS];
  ct_lock_t lock = ct_port_lock();
  _ct_tag_t *end = room + CT_PENDING_TAGS, *data;
  if (CT_LOCK_FAILED())
    return;
  data = ct_pending_take(&pending, (_ct_tag_t)(CT_CURRENT_TASK()), tag, end);
  if (data)
    ct_event(tag, data, (unsigned)(end - data));
  else
    ct_event(CT_TAG_LOST, &one, 1);
  ct_port_unlock(lock);
}

#endif
