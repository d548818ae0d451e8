/* Gathers tags sent one at a time into whole events. A wrapper may be preempted between its tags,
   so each data tag waits under the name of its task. Interrupts need no name: they nest, and a
   control tag takes only the last of what waits. The caller holds the lock. */
#ifndef CT_PENDING_H
#define CT_PENDING_H

#include "../include/ct_tags.h"
#include "ct_config.h"

struct ct_pending {
  unsigned count;
  unsigned overflowed;
  _ct_tag_t owners[CT_PENDING_TAGS];
  _ct_tag_t values[CT_PENDING_TAGS];
};

/* How many data tags belong to `tag`. One that is not known takes all there are. */
CT_INLINE unsigned ct_data_tag_count(_ct_tag_t tag) {
  unsigned low = (unsigned)(tag & 0xffff), form = (unsigned)(tag >> 16 & 0xf);
  switch (tag >> 24) {
  case CT_TAG_FUNCTION_ENTER >> 24:
  case CT_TAG_FUNCTION_EXIT >> 24:
  case CT_TAG_PROBE >> 24:
    return 0;
  case CT_TAG_FUNCTION_RESUME >> 24:
    return (tag >> CT_TAG_TYPE_SHIFT & 0xf) != 0;
  case CT_TAG_MARK >> 24:
    return (unsigned)(tag >> CT_TAG_TYPE_SHIFT & 1);
  case CT_TAG_BACKTRACE >> 24:
    return low;
  case CT_TAG_ALLOCATE >> 24:
  case CT_TAG_MEMORY_ERROR >> 24:
    return 3;
  case CT_TAG_FREE >> 24:
  case CT_TAG_TASK_PRIORITY >> 24:
    return 2;
  case CT_TAG_TASK_ENTER >> 24:
  case CT_TAG_OBJECT_CREATE >> 24:
    return form == CT_TAG_BY_NAME >> 16 ? low + 2 : form;
  case CT_TAG_LOST >> 24:
  case CT_TAG_HEAP_END >> 24:
  case CT_TAG_OBJECT_TAKE >> 24:
    return 1;
  default:
    return CT_PENDING_TAGS;
  }
}

CT_INLINE _ct_tag_t ct_pending_remove(struct ct_pending *pending, unsigned index) {
  /* Volatile, or the loop becomes a call to memmove. */
  volatile struct ct_pending *list = pending;
  _ct_tag_t value = list->values[index];
  for (--pending->count; index < pending->count; index++) {
    list->owners[index] = list->owners[index + 1];
    list->values[index] = list->values[index + 1];
  }
  return value;
}

/* It may be any number before start-up has cleared the RAM. */
CT_INLINE unsigned ct_pending_count(struct ct_pending *pending) {
  if (pending->count > CT_PENDING_TAGS)
    pending->count = 0;
  return pending->count;
}

CT_INLINE void ct_pending_add(struct ct_pending *pending, _ct_tag_t owner, _ct_tag_t value) {
  if (ct_pending_count(pending) == CT_PENDING_TAGS) {
    ct_pending_remove(pending, 0);
    pending->overflowed = 1;
  }
  pending->owners[pending->count] = owner;
  pending->values[pending->count++] = value;
}

/* Moves the data of `tag` to just before `end`, which has room for CT_PENDING_TAGS before it, and
   returns its start. Returns null if some was pushed out: the event is lost. */
CT_INLINE _ct_tag_t *ct_pending_take(struct ct_pending *pending, _ct_tag_t owner, _ct_tag_t tag,
                                     _ct_tag_t *end) {
  unsigned wanted = ct_data_tag_count(tag), index = ct_pending_count(pending);
  while (wanted && index--)
    if (pending->owners[index] == owner) {
      *--end = ct_pending_remove(pending, index);
      wanted--;
    }
  return wanted && pending->overflowed ? 0 : end;
}

#endif
