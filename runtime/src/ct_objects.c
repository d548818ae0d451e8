/* The events of kernel objects and priorities that are too rare to need a fast path. */
#include "../include/ct_hooks.h"
#include "ct_config.h"

static void send_pair(_ct_tag_t tag, _ct_tag_t first, _ct_tag_t second) {
  _ct_tag_t data[2];
  data[0] = first;
  data[1] = second;
  ct_event(tag, data, 2);
}

void ct_object_create(_ct_tag_t id, unsigned kind, const char *name) {
  _ct_tag_t known = kind <= CT_LAST_OBJECT_KIND ? kind : CT_OTHER_OBJECT;
  ct_task_event(CT_TAG_OBJECT_CREATE | known << CT_TAG_TYPE_SHIFT, id, name);
}

void ct_object_rename(_ct_tag_t id, const char *name) {
  ct_task_event(CT_TAG_OBJECT_RENAME, id, name);
}

void ct_object_delete(_ct_tag_t id) { ct_task_event(CT_TAG_OBJECT_DELETE, id, 0); }

void ct_object_level(_ct_tag_t id, _ct_tag_t count, _ct_tag_t capacity) {
  _ct_tag_t data[3];
  data[0] = id;
  data[1] = count;
  data[2] = capacity;
  ct_event(CT_TAG_OBJECT_LEVEL, data, 3);
}

void ct_object_take_for(_ct_tag_t id, _ct_tag_t task) {
  send_pair(CT_TAG_OBJECT_TAKE_FOR, id, task);
}

void ct_object_give_for(_ct_tag_t id, _ct_tag_t task) {
  send_pair(CT_TAG_OBJECT_GIVE_FOR, id, task);
}

void ct_task_timeout(_ct_tag_t task) { ct_event(CT_TAG_TASK_TIMEOUT, &task, 1); }

void ct_task_suspend(_ct_tag_t task) { ct_event(CT_TAG_TASK_SUSPEND, &task, 1); }

void ct_task_priority(_ct_tag_t task, unsigned priority) {
  send_pair(CT_TAG_TASK_PRIORITY, task, priority);
}

void ct_task_inherit(_ct_tag_t task, unsigned priority) {
  send_pair(CT_TAG_TASK_INHERIT, task, priority);
}
