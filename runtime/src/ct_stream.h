/* Dumps for a chip whose whole stack is smaller than the frames of ct_dump.c, ct_frame.c and
   ct_text.c. It sends the same bytes, each as soon as it is known, and keeps no frame in RAM. */
#ifndef CT_STREAM_H
#define CT_STREAM_H

#include "ct_target.h"

CT_STATE struct ct_history ct_history;
CT_STATE struct ct_output ct_output;

static CT_STATE uint32_t check;
static CT_STATE uint8_t as_text;
/* The bits of the last byte that no digit of base64 has taken yet, and how many they are. */
static CT_STATE uint8_t held, held_count;

static void emit(uint8_t byte) { ct_output.writer.sink(ct_output.writer.context, &byte, 1); }

static uint8_t digit(uint8_t value) {
  return (uint8_t)"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[value & 63];
}

static void add_to_check(uint8_t byte) { check = ct_check_step(check, byte); }

static void put(uint8_t byte) {
  add_to_check(byte);
  if (as_text) {
    held_count += 2;
    emit(digit((uint8_t)(held | byte >> held_count)));
    held = (uint8_t)(byte << (6 - held_count));
    if (held_count < 6)
      return;
    byte = digit(held);
    held = held_count = 0;
  }
  emit(byte);
}

static void put_word(uint32_t word) {
  uint8_t at;
  for (at = 0; at < sizeof word; at++)
    put(((const uint8_t *)&word)[at]);
}

static void put_bytes(const uint8_t *bytes, size_t size) {
  while (size--)
    put(*bytes++);
}

/* The length comes next. */
static void open_frame(uint8_t kind) {
  uint8_t at;
  for (at = 0; as_text && CT_TEXT_OPEN[at]; at++)
    emit((uint8_t)CT_TEXT_OPEN[at]);
  check = CT_CHECK_SEED;
  put(CT_FRAME_SYNC);
  put(ct_native_format());
  put(kind);
  put(ct_output.writer.sequence++);
}

static void close_frame(void) {
  put_word(check);
  if (!as_text)
    return;
  if (held_count)
    emit(digit(held));
  for (; held_count; held_count = (uint8_t)(held_count + 2) % 6)
    emit('=');
  held = 0;
  emit(CT_TEXT_CLOSE);
  emit('\n');
}

void ct_write_frame(struct ct_writer *writer, unsigned kind, const void *fields, size_t fields_size,
                    const void *rest, size_t rest_size) {
  (void)writer;
  open_frame((uint8_t)kind);
  put_word(fields_size + rest_size);
  put_bytes((const uint8_t *)fields, fields_size);
  put_bytes((const uint8_t *)rest, rest_size);
  close_frame();
}

/* Up to four bytes, read at one time: a count that grew meanwhile would be one it never held. */
static void put_counters(const volatile uint8_t *from, uint8_t size) {
  uint8_t copy[4], at;
  ct_lock_t lock = ct_port_lock();
  for (at = 0; at < size; at++)
    copy[at] = from[at];
  ct_port_unlock(lock);
  for (at = 0; at < size; at++)
    put(copy[at]);
}

/* The fields are those of struct ct_unit_frame. */
static void put_unit(const struct ct_unit *unit) {
  size_t at = 0, end;
  do {
    end = (size_t)unit->size;
    if (end - at > CT_UNIT_FRAME_BYTES)
      end = at + CT_UNIT_FRAME_BYTES;
    open_frame(CT_FRAME_UNIT);
    put_word(sizeof(struct ct_unit_frame) + end - at);
    put_word(unit->stamp_low);
    put_word(unit->stamp_high);
    put_word(unit->first_tag);
    put_word(unit->size);
    put_word((uint32_t)(uintptr_t)unit->counters);
    put_word(ct_history.dumps - 1);
    put_word(ct_history.resets);
    put_word(at);
    for (; at < end; at += 4)
      put_counters((const volatile uint8_t *)unit->counters + at,
                   end - at < 4 ? (uint8_t)(end - at) : 4);
    close_frame();
  } while (at < (size_t)unit->size);
}

/* The fields are those of struct ct_begin_frame. */
static void put_beginning(const char *name) {
  size_t length = 0;
  while (name && ((const volatile char *)name)[length])
    length++;
  open_frame(CT_FRAME_BEGIN);
  put_word(sizeof(struct ct_begin_frame) + length);
  put_word(CT_RUN_FLAGS | ct_output.writer.was_reset);
  ct_output.writer.was_reset = 0;
  put_word(ct_history.boots);
  put_word(ct_history.dumps++);
  put_word((uint32_t)(CT_CLOCK_HZ));
  put_word(0);
  put_bytes((const uint8_t *)name, length);
  close_frame();
}

static void put_rest(void) {
  ct_unit_place place;
  CT_FOR_EACH_UNIT(place) { put_unit(CT_UNIT_AT(place)); }
  if (ct_output.send_events)
    ct_output.send_events(&ct_output.writer, 1);
  open_frame(CT_FRAME_END);
  put_word(0);
  close_frame();
}

/* Returns whether there was a stream already. */
static uint8_t send_to(uint8_t text, ct_sink *sink, void *context) {
  uint8_t had_sink = ct_output.writer.sink != 0;
  as_text = text;
  ct_output.writer.sink = sink;
  ct_output.writer.context = context;
  return had_sink;
}

static void dump(const char *name) {
  put_beginning(name);
  put_rest();
}

/* A stream starts with a dump, so that it can be read however it ends. */
static void drain(uint8_t has_begun) {
  if (!has_begun)
    dump(0);
  else if (ct_output.send_events)
    ct_output.send_events(&ct_output.writer, 0);
}

void ct_dump_named(const char *name, ct_sink *sink, void *context) {
  send_to(0, sink, context);
  dump(name);
}

void ct_dump_text_named(const char *name, ct_sink *sink, void *context) {
  send_to(1, sink, context);
  dump(name);
}

void ct_dump(ct_sink *sink, void *context) {
  send_to(0, sink, context);
  dump(0);
}

void ct_dump_text(ct_sink *sink, void *context) {
  send_to(1, sink, context);
  dump(0);
}

void ct_drain(ct_sink *sink, void *context) { drain(send_to(0, sink, context)); }

void ct_drain_text(ct_sink *sink, void *context) { drain(send_to(1, sink, context)); }

#endif
