/* The records that switchable probes leave in the section "ct_switches", and their names. */
#ifndef CT_SWITCH_RECORD_H
#define CT_SWITCH_RECORD_H

#include "../include/ct_wire.h"

/* Each field is the distance from itself to what it names, so the table needs no relocation. */
struct ct_switch_record {
  int32_t place; /* the no-op to patch, or the enable byte */
  int32_t call;  /* where the patched no-op jumps; 0 for an enable byte */
  int32_t name;  /* of the function */
};

CT_INLINE void *ct_switch_target(const int32_t *field) {
  return (void *)((uintptr_t)field + (uintptr_t)(intptr_t)*field);
}

CT_INLINE int ct_name_matches(const char *pattern, const char *end, const char *name) {
  const char *after_star = 0, *retry = 0;
  while (*name) {
    if (pattern != end && *pattern == '*') {
      after_star = ++pattern;
      retry = name;
    } else if (pattern != end && (*pattern == '?' || *pattern == *name)) {
      ++pattern;
      ++name;
    } else if (after_star) {
      pattern = after_star;
      name = ++retry;
    } else {
      return 0;
    }
  }
  while (pattern != end && *pattern == '*')
    ++pattern;
  return pattern == end;
}

/* The last pattern that matches decides. */
CT_INLINE int ct_switch_chosen(const struct ct_switch_record *record, const char *patterns) {
  int chosen = 0;
  while (*patterns) {
    const char *next, *end;
    int taken_out;
    while (*patterns == ',' || *patterns == ' ')
      ++patterns;
    taken_out = *patterns == '-';
    patterns += taken_out;
    for (next = patterns; *next && *next != ',';)
      ++next;
    for (end = next; end != patterns && end[-1] == ' ';)
      --end;
    if (ct_name_matches(patterns, end, (const char *)ct_switch_target(&record->name)))
      chosen = !taken_out;
    patterns = next;
  }
  return chosen;
}

#endif
