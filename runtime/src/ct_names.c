/* Keeps task names apart from the buffer, where newer events would overwrite them. */
#include "../include/ct_tags.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE && CT_KEPT_NAMES

CT_BULK volatile struct ct_kept_name ct_names[CT_KEPT_NAMES] CT_USED;

CT_INLINE uint32_t high_half(_ct_tag_t id) { return (uint32_t)(id >> 16 >> 16); }

CT_INLINE int is_of(const volatile struct ct_kept_name *entry, _ct_tag_t id) {
  return entry->use && entry->id_low == (uint32_t)id && entry->id_high == high_half(id);
}

/* The task's own entry, or else the one that is least needed. */
static volatile struct ct_kept_name *find(_ct_tag_t id) {
  volatile struct ct_kept_name *entry, *spare = ct_names;
  for (entry = ct_names; entry < ct_names + CT_KEPT_NAMES; entry++) {
    if (is_of(entry, id))
      return entry;
    if (entry->use < spare->use)
      spare = entry;
  }
  return spare;
}

#define LETTER(at)                                                                                 \
  ((at) / 4 < count ? (char)(data[count - 1 - (at) / 4] >> (24 - (at) % 4 * 8)) : 0)

#if CT_CORES > 1
static void keep_name(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block);

static int is_kept(const _ct_tag_t *data, unsigned count) {
  const volatile struct ct_kept_name *entry = find(data[count]);
  unsigned at = 0;
  /* The table may have no room for it. */
  if (!is_of(entry, data[count]) || entry->use != CT_NAME_ALIVE)
    return entry->use == CT_NAME_ALIVE;
  while (at < sizeof entry->name && entry->name[at] == LETTER(at))
    at++;
  return at == sizeof entry->name;
}

/* The cores share the table, and take turns only where it changes. */
void ct_keep_name(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block) {
  const _ct_tag_t event = tag & ~CT_TAG_SITE_MASK;
  if (event == CT_TAG_TASK_CREATE || event == CT_TAG_TASK_DELETE || event == CT_TAG_TASK_RENAME ||
      (event == CT_TAG_TASK_ENTER && count > 1 && !is_kept(data, count - 1))) {
    ct_lock_t lock = ct_lock_all();
    keep_name(tag, data, count, block);
    ct_unlock_all(lock);
  }
}
#else
#define keep_name ct_keep_name
#endif

void keep_name(_ct_tag_t tag, const _ct_tag_t *data, unsigned count, uint32_t block) {
  volatile struct ct_kept_name *entry;
  _ct_tag_t id, event = tag & ~CT_TAG_SITE_MASK;
  unsigned at;
  int same;
  /* To this table, a rename is an entry by name. */
  if (event == CT_TAG_TASK_RENAME && count > 1 && data[count - 2] >> 24)
    event = CT_TAG_TASK_ENTER;
  if (!count || event < CT_TAG_TASK_CREATE || event > CT_TAG_TASK_EXIT)
    return;
  id = data[--count];
  entry = find(id);
  same = is_of(entry, id);
  if (event == CT_TAG_TASK_DELETE && same)
    entry->use = CT_NAME_DELETED;
  if (event == CT_TAG_TASK_CREATE && same) {
    entry->use = CT_NAME_FREE;
    same = 0;
  }
  if (!count || event > CT_TAG_TASK_ENTER || (!same && entry->use == CT_NAME_ALIVE))
    return;
  for (at = 0; at < sizeof entry->name; at++) {
    char letter = LETTER(at);
    if (!same || entry->name[at] != letter) {
      entry->use = CT_NAME_FREE;
      entry->block = block;
      entry->name[at] = letter;
    }
  }
  entry->id_low = (uint32_t)id;
  entry->id_high = high_half(id);
  entry->use = CT_NAME_ALIVE;
}

#if CT_KEEPS_WAITS
#include "ct_kept_waits.h"
#else
#define send_kept_for_waits(writer) ((void)0)
#endif

void ct_send_names(struct ct_writer *writer) {
  const volatile struct ct_kept_name *entry;
  for (entry = ct_names; entry < ct_names + CT_KEPT_NAMES; entry++) {
    struct ct_task_name_frame frame;
    char name[sizeof entry->name];
    size_t length = 0;
    ct_lock_t lock = ct_lock_all();
    frame.id_low = entry->id_low;
    frame.id_high = entry->id_high;
    frame.block = entry->block;
    while (entry->use && length < sizeof name && (name[length] = entry->name[length]) != 0)
      length++;
    ct_unlock_all(lock);
    if (length)
      ct_write_frame(writer, CT_FRAME_TASK_NAME, &frame, sizeof frame, name, length);
  }
  send_kept_for_waits(writer);
}

#endif
