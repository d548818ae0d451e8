/* As ct_pending.h, for tasks that may move to another core between their tags.

   Only a core fills its own slots, and only a task empties its own, on whichever core it is then.
   So no two cores write a slot at one time. The caller holds the lock of its core. */
#ifndef CT_PENDING_CORES_H
#define CT_PENDING_CORES_H

#include "ct_pending.h"

struct ct_slot {
  _ct_tag_t owner; /* 0 if it is free */
  _ct_tag_t value;
  unsigned place; /* among its owner's, from 0 */
};

static volatile struct ct_slots {
  unsigned used; /* those after so many are free */
  struct ct_slot slots[CT_PENDING_TAGS];
} ct_slots[CT_CORES];

static volatile uint8_t ct_slots_overflowed;

/* It may be any number before start-up has cleared the RAM. */
CT_INLINE unsigned ct_slots_used(const volatile struct ct_slots *list) {
  unsigned used = list->used;
  return used <= CT_PENDING_TAGS ? used : 0;
}

/* Frees the owner's slots from the place `first` on, and returns how many it had in all. The
   values go `into` there, unless that is null. */
static unsigned ct_free_slots(_ct_tag_t owner, unsigned first, _ct_tag_t *into) {
  volatile struct ct_slots *list;
  unsigned count = 0;
  for (list = ct_slots; list < ct_slots + CT_CORES; list++) {
    volatile struct ct_slot *slot = list->slots + ct_slots_used(list);
    while (slot != list->slots) {
      if ((--slot)->owner != owner)
        continue;
      count++;
      if (slot->place < first)
        continue;
      if (into && slot->place - first < CT_PENDING_TAGS)
        into[slot->place - first] = slot->value;
      CT_FENCE();
      slot->owner = 0;
    }
  }
  return count;
}

#define ct_count_slots(owner) ct_free_slots(owner, ~0U, 0)

/* What runs outside any task stays on its core. */
CT_INLINE _ct_tag_t ct_owner(unsigned core, _ct_tag_t task) {
  return task ? task : ~(_ct_tag_t)core;
}

CT_INLINE void ct_add_tag(unsigned core, _ct_tag_t task, _ct_tag_t value) {
  volatile struct ct_slots *list = &ct_slots[core];
  const _ct_tag_t owner = ct_owner(core, task);
  unsigned used = ct_slots_used(list), at = 0;
  while (used && !list->slots[used - 1].owner)
    used--;
  while (at < used && list->slots[at].owner)
    at++;
  if (at == CT_PENDING_TAGS) {
    /* So that no control tag takes an earlier value for this one. */
    ct_free_slots(owner, 0, 0);
    ct_slots_overflowed = 1;
    return;
  }
  list->slots[at].place = ct_count_slots(owner);
  list->slots[at].value = value;
  list->slots[at].owner = owner;
  list->used = used + (at == used);
}

/* As ct_pending_take. */
CT_INLINE _ct_tag_t *ct_take_tags(unsigned core, _ct_tag_t task, _ct_tag_t tag, _ct_tag_t *end) {
  const _ct_tag_t owner = ct_owner(core, task);
  const unsigned wanted = ct_data_tag_count(tag), count = wanted ? ct_count_slots(owner) : 0;
  unsigned taken = count < wanted ? count : wanted;
  if (taken > CT_PENDING_TAGS)
    taken = CT_PENDING_TAGS;
  if (taken)
    ct_free_slots(owner, count - taken, end - taken);
  return taken < wanted && ct_slots_overflowed ? 0 : end - taken;
}

#endif
