/* Bytes and text without <string.h>. CT_OPAQUE keeps the compiler from turning a loop back into a
   call of memcpy, memset or strlen. */
#ifndef CT_STRINGS_H
#define CT_STRINGS_H

#include "../../src/ct_encode.h"
#include <stddef.h>

typedef unsigned long ct_any_word __attribute((may_alias, aligned(1)));

static inline void ct_copy(void *to, const void *from, size_t size) {
  size_t at = 0;
  for (; size - at >= sizeof(ct_any_word); at += sizeof(ct_any_word)) {
    CT_OPAQUE(at);
    *(ct_any_word *)((char *)to + at) = *(const ct_any_word *)((const char *)from + at);
  }
  for (; at != size; ++at) {
    CT_OPAQUE(at);
    ((char *)to)[at] = ((const char *)from)[at];
  }
}

static inline void ct_zero(void *to, size_t size) {
  size_t at = 0;
  for (; size - at >= sizeof(ct_any_word); at += sizeof(ct_any_word)) {
    CT_OPAQUE(at);
    *(ct_any_word *)((char *)to + at) = 0;
  }
  for (; at != size; ++at) {
    CT_OPAQUE(at);
    ((char *)to)[at] = 0;
  }
}

/* Null is empty. */
static inline size_t ct_length(const char *text) {
  size_t length = 0;
  for (; text && text[length]; ++length)
    CT_OPAQUE(length);
  return length;
}

/* What follows `prefix`, or null if `text` does not start with it. */
static inline const char *ct_after(const char *text, const char *prefix) {
  while (*prefix)
    if (*text++ != *prefix++)
      return 0;
  return text;
}

static inline int ct_equal(const char *text, const char *other) {
  const char *rest = ct_after(text, other);
  return rest && !*rest;
}

static inline int ct_contains(const char *text, const char *part) {
  for (; *text; ++text)
    if (ct_after(text, part))
      return 1;
  return 0;
}

/* Of the digits that `text` starts with; those above 9 are in lower case. */
static inline unsigned long ct_parse_number(const char *text, unsigned base) {
  unsigned long number = 0;
  for (;; ++text) {
    unsigned digit = *text > '9' ? (unsigned)(*text - 'a') + 10 : (unsigned)(*text - '0');
    if (digit >= base || (*text > '9' && *text < 'a'))
      return number;
    number = number * base + digit;
  }
}

/* Writes at `to`, cut to what fits before `end`, and returns where the terminator is. */
static inline char *ct_append(char *to, const char *end, const char *text) {
  while (*text && to + 1 < end)
    *to++ = *text++;
  *to = 0;
  return to;
}

static inline char *ct_append_number(char *to, const char *end, unsigned number) {
  char digits[sizeof "4294967295"], *first = digits + sizeof digits;
  *--first = 0;
  do
    *--first = (char)('0' + number % 10);
  while (number /= 10);
  return ct_append(to, end, first);
}

#endif
