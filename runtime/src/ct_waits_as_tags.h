/* The hooks of ct_waits.c, where there is no recorder to write to. */
#ifndef CT_WAITS_AS_TAGS_H
#define CT_WAITS_AS_TAGS_H

#include "../include/ct_hooks.h"

void ct_object_take(_ct_tag_t id) { ct_event(CT_TAG_OBJECT_TAKE, &id, 1); }

void ct_object_give(_ct_tag_t id) { ct_event(CT_TAG_OBJECT_GIVE, &id, 1); }

void ct_object_miss(_ct_tag_t id) { ct_event(CT_TAG_OBJECT_MISS, &id, 1); }

void ct_task_ready(_ct_tag_t task) { ct_event(CT_TAG_TASK_READY, &task, 1); }

#ifndef CT_NOTE_WAIT
#define CT_NOTE_WAIT() ((void)0)
#endif

void ct_task_wait(_ct_tag_t object) {
  CT_NOTE_WAIT();
  ct_event(CT_TAG_TASK_WAIT, &object, 1);
}

void ct_task_wait_for_room(_ct_tag_t object) { ct_event(CT_TAG_TASK_WAIT_FOR_ROOM, &object, 1); }

void ct_blocking_call(_ct_tag_t tag) {
  ct_event(CT_TAG_BLOCKING_CALL | (tag & CT_TAG_SITE_MASK), 0, 0);
}

void ct_blocking_call_end(void) { ct_event(CT_TAG_BLOCKING_CALL | CT_FOREIGN_SITE, 0, 0); }

#endif
