/* Keeps the kinds and names of kernel objects, and tasks' priorities. Part of ct_names.c. */
#ifndef CT_KEPT_WAITS_H
#define CT_KEPT_WAITS_H

CT_BULK volatile struct ct_kept ct_kept_priorities[CT_KEPT_NAMES] CT_USED;
CT_BULK volatile struct ct_kept_object ct_kept_objects[CT_KEPT_OBJECTS] CT_USED;

#if CT_CORES > 1
#define CORE_BITS ((uint32_t)ct_this_core() << CT_KEPT_CORE_SHIFT)
#else
#define CORE_BITS 0
#endif
#define USE_OF(entry) ((uint8_t)(entry)->use)
#define NAME_OF(entry) (((volatile struct ct_kept_object *)(entry))->name)
#define KIND_BITS ((_ct_tag_t)CT_LAST_OBJECT_KIND << CT_TAG_TYPE_SHIFT)

/* Gives null past the end. */
static volatile struct ct_kept *kept_at(int subject, unsigned index) {
  if (subject == CT_KEPT_OBJECT)
    return index < CT_KEPT_OBJECTS ? &ct_kept_objects[index].head : 0;
  return index < CT_KEPT_NAMES ? &ct_kept_priorities[index] : 0;
}

CT_INLINE int keeps(const volatile struct ct_kept *entry, _ct_tag_t id) {
  return entry->use && entry->id_low == (uint32_t)id && entry->id_high == high_half(id);
}

/* The ID's own entry, or else the one that is least needed. Of the living that is the last,
   since what a program makes first tends to stay. */
static volatile struct ct_kept *find_kept(int subject, _ct_tag_t id) {
  volatile struct ct_kept *entry, *spare = kept_at(subject, 0);
  unsigned index;
  for (index = 0; (entry = kept_at(subject, index)) != 0; index++) {
    if (keeps(entry, id))
      return entry;
    if (USE_OF(entry) < USE_OF(spare) + (USE_OF(entry) == CT_NAME_ALIVE))
      spare = entry;
  }
  return spare;
}

static void spell(volatile struct ct_kept *entry, const _ct_tag_t *data, unsigned count) {
  unsigned at;
  for (at = 0; at < sizeof NAME_OF(entry); at++)
    NAME_OF(entry)[at] = LETTER(at);
}

/* `data` has the words of a name, and then the ID. An entry is free while it changes, since a
   debugger may read it at any time. */
static void keep(_ct_tag_t event, const _ct_tag_t *data, unsigned count, uint32_t block) {
  const int is_priority = event == CT_TAG_TASK_PRIORITY;
  const int subject =
      is_priority || event == CT_TAG_TASK_DELETE ? CT_KEPT_PRIORITY : CT_KEPT_OBJECT;
  const _ct_tag_t id = data[is_priority ? 0 : count];
  const uint32_t value =
      (uint32_t)(is_priority ? data[1] : (event & KIND_BITS) >> CT_TAG_TYPE_SHIFT);
  volatile struct ct_kept *entry = find_kept(subject, id);
  const int is_own = keeps(entry, id);
  uint32_t use = entry->use;
  if (event == CT_TAG_TASK_DELETE || event == CT_TAG_OBJECT_DELETE) {
    if (is_own)
      entry->use = use - (uint8_t)use + CT_NAME_DELETED;
  } else if (event == CT_TAG_OBJECT_RENAME) {
    if (is_own && LETTER(0)) {
      entry->use = CT_NAME_FREE;
      spell(entry, data, count);
      entry->use = use;
    }
  } else {
    use = !is_priority && value == CT_MUTEX ? CT_KEPT_MUTEX : CT_NAME_ALIVE;
    if (is_own ? is_priority && USE_OF(entry) == use && entry->value == value
               : USE_OF(entry) >= use)
      return;
    entry->use = CT_NAME_FREE;
    entry->id_low = (uint32_t)id;
    entry->id_high = high_half(id);
    entry->block = block;
    entry->value = value;
    if (!is_priority)
      spell(entry, data, count);
    entry->use = use | CORE_BITS;
  }
}

void ct_keep_for_waits(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block) {
  const _ct_tag_t event = tag & ~CT_TAG_SITE_MASK;
  if (count && ((event & ~KIND_BITS) == CT_TAG_OBJECT_CREATE || event == CT_TAG_OBJECT_RENAME ||
                event == CT_TAG_OBJECT_DELETE || event == CT_TAG_TASK_DELETE ||
                (event == CT_TAG_TASK_PRIORITY && count == 2))) {
#if CT_CORES > 1
    ct_lock_t lock = ct_lock_all();
    keep(event, data, count - 1, block);
    ct_unlock_all(lock);
#else
    keep(event, data, count - 1, block);
#endif
  }
}

static void send_kept_for_waits(struct ct_writer *writer) {
  volatile struct ct_kept *entry;
  int subject;
  unsigned index;
  for (subject = CT_KEPT_OBJECT; subject <= CT_KEPT_PRIORITY; subject++)
    for (index = 0; (entry = kept_at(subject, index)) != 0; index++) {
      struct ct_kept_frame frame;
      char name[sizeof NAME_OF(entry)];
      size_t length = 0;
      ct_lock_t lock = ct_lock_all();
      const uint32_t use = entry->use;
      frame.id_low = entry->id_low;
      frame.id_high = entry->id_high;
      frame.stream = use >> CT_KEPT_CORE_SHIFT;
      frame.block = entry->block;
      frame.subject = (uint32_t)subject;
      frame.value = entry->value;
      while (subject == CT_KEPT_OBJECT && length < sizeof name &&
             (name[length] = NAME_OF(entry)[length]) != 0)
        length++;
      ct_unlock_all(lock);
      if (use)
        ct_write_frame(writer, CT_FRAME_KEPT, &frame, sizeof frame, name, length);
    }
}

#endif
