/* Writes the records of ct_wire.h. Each function takes where to write and returns the end; the
   caller has made room. `ticks` is since the record before, and at most CT_MAX_TICKS. */
#ifndef CT_ENCODE_H
#define CT_ENCODE_H

#include "../include/ct_rtos.h"
#include "../include/ct_tags.h"
#include "../include/ct_wire.h"

#define CT_MAX_TICKS (~(_ct_tag_t)0 >> CT_OP_BITS)

/* The most bytes that each can take. */
#define CT_NUMBER_BYTES ((sizeof(_ct_tag_t) * 8 + 6) / 7)
#define CT_SHORT_BYTES (2 * CT_NUMBER_BYTES) /* a site, a task, or a tag with no data */
#define CT_MEMORY_BYTES (4 * CT_NUMBER_BYTES + 4)
#define CT_EVENT_BYTES(count) (((count) + 1) * CT_NUMBER_BYTES + 8)
#define CT_SYNC_BYTES 17
#define CT_ORDER_BYTES (CT_NUMBER_BYTES + 2)

/* Keeps GCC at -Os from rewriting a loop into a slower one, or from unrolling it. */
#if defined(__GNUC__)
#define CT_OPAQUE(number) __asm__("" : "+r"(number))
#else
#define CT_OPAQUE(number) ((void)0)
#endif

/* The last number of each sort. */
struct ct_coder {
  _ct_tag_t site, task, heap, pointer, order;
};

CT_INLINE uint8_t *ct_put_number(uint8_t *at, _ct_tag_t number) {
  /* Unlike the test below, so that GCC does not jump back to this one. */
  if (number >> 7)
    do {
      *at++ = (uint8_t)(number | 0x80);
      number >>= 7;
      CT_OPAQUE(number);
    } while (number > 0x7f);
  *at++ = (uint8_t)number;
  return at;
}

/* A file may name a function of its own here, where a call is better than a copy of the loop. */
#ifndef CT_PUT_RARE_NUMBER
#define CT_PUT_RARE_NUMBER ct_put_number
#endif

CT_INLINE uint8_t *ct_put_head(uint8_t *at, _ct_tag_t ticks, unsigned op) {
  return ct_put_number(at, (ticks << CT_OP_BITS) + op);
}

CT_INLINE uint8_t *ct_put_change(uint8_t *at, _ct_tag_t *last, _ct_tag_t number) {
  _ct_tag_t change = number ^ *last;
  *last = number;
  return ct_put_number(at, change);
}

CT_INLINE uint8_t *ct_put_sync(uint8_t *at, struct ct_coder *coder, uint32_t time_high,
                               uint32_t time_low, uint32_t lost) {
  coder->site = coder->task = coder->heap = coder->pointer = coder->order = 0;
  *at++ = CT_OP_OTHER;
  *at++ = CT_OTHER_SYNC;
  at = CT_PUT_RARE_NUMBER(at, time_high);
  at = CT_PUT_RARE_NUMBER(at, time_low);
  return CT_PUT_RARE_NUMBER(at, lost);
}

/* Goes before an event that has its place in one order across all streams. */
CT_INLINE uint8_t *ct_put_order(uint8_t *at, struct ct_coder *coder, _ct_tag_t order) {
  *at++ = CT_OP_OTHER;
  *at++ = CT_OTHER_ORDER;
  return ct_put_change(at, &coder->order, order);
}

/* `op` is CT_OP_FUNCTION_ENTER, CT_OP_FUNCTION_EXIT or CT_OP_PROBE. */
CT_INLINE uint8_t *ct_put_site(uint8_t *at, struct ct_coder *coder, _ct_tag_t ticks, unsigned op,
                               _ct_tag_t site) {
  return ct_put_change(ct_put_head(at, ticks, op), &coder->site, site);
}

/* `tag` is of the class CT_TAG_FREE. An allocation is this with its own tag, then its size. */
CT_INLINE uint8_t *ct_put_block(uint8_t *at, struct ct_coder *coder, _ct_tag_t ticks, _ct_tag_t tag,
                                _ct_tag_t heap, _ct_tag_t pointer) {
  at = ct_put_head(at, ticks, CT_OP_MEMORY);
  *at++ = (uint8_t)(tag >> CT_TAG_TYPE_SHIFT);
  at = ct_put_number(at, tag & CT_TAG_SITE_MASK);
  at = ct_put_change(at, &coder->heap, heap);
  return ct_put_change(at, &coder->pointer, pointer);
}

/* Any event at all. */
CT_INLINE uint8_t *ct_put_event(uint8_t *at, _ct_tag_t ticks, uint32_t tag, const _ct_tag_t *data,
                                unsigned count) {
  at = CT_PUT_RARE_NUMBER(at, (ticks << CT_OP_BITS) + (count ? CT_OP_OTHER : CT_OP_TAG));
  if (count)
    at = CT_PUT_RARE_NUMBER(at, CT_OTHER_EVENT + count);
  at = CT_PUT_RARE_NUMBER(at, (uint32_t)(tag << CT_TAG_ROTATION | tag >> (32 - CT_TAG_ROTATION)));
  while (count--)
    at = CT_PUT_RARE_NUMBER(at, *data++);
  return at;
}

#endif
