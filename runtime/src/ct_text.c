/* The text form of a capture: a sink that turns each frame into a line. */
#include "../include/ct.h"
#include "ct_memories.h"

#if !CT_SMALL_STACK
#include "../include/ct_wire.h"

struct text {
  ct_sink *sink;
  void *context;
  uint32_t left; /* bytes of this frame that are still to come */
  unsigned bits, bit_count, used;
  char piece[64];
};

static void put(struct text *text, char character) {
  text->piece[text->used++] = character;
  if (text->used == sizeof text->piece || character == '\n') {
    text->sink(text->context, text->piece, text->used);
    text->used = 0;
  }
}

static void put_digits(struct text *text) {
  while (text->bit_count >= 6) {
    unsigned digit = text->bits >> (text->bit_count -= 6) & 63;
    put(text, (char)(digit < 26   ? 'A' + digit
                     : digit < 52 ? 'a' + digit - 26
                     : digit < 62 ? '0' + digit - 52
                     : digit < 63 ? '+'
                                  : '/'));
  }
}

static void end_line(struct text *text) {
  unsigned padding = text->bit_count ? (6 - text->bit_count) / 2 : 0;
  text->bits <<= 2 * padding;
  text->bit_count += 2 * padding;
  put_digits(text);
  while (padding--)
    put(text, '=');
  put(text, CT_TEXT_CLOSE);
  put(text, '\n');
}

static void encode(void *context, const void *bytes, size_t size) {
  struct text *text = (struct text *)context;
  const uint8_t *at = (const uint8_t *)bytes;
  if (!text->left) {
    const struct ct_frame_header *header = (const struct ct_frame_header *)bytes;
    const char *open = CT_TEXT_OPEN;
    text->left = sizeof *header + header->length + sizeof(uint32_t);
    while (*open)
      put(text, *open++);
  }
  for (text->left -= size; size; size--) {
    text->bits = text->bits << 8 | *at++;
    text->bit_count += 8;
    put_digits(text);
  }
  if (!text->left)
    end_line(text);
}

static struct text *start(struct text *text, ct_sink *sink, void *context) {
  text->sink = sink;
  text->context = context;
  text->left = text->bits = text->bit_count = text->used = 0;
  return text;
}

void ct_dump_text_named(const char *name, ct_sink *sink, void *context) {
  struct text text;
  ct_dump_named(name, sink ? encode : sink, start(&text, sink, context));
}

void ct_dump_text(ct_sink *sink, void *context) { ct_dump_text_named(0, sink, context); }

void ct_drain_text(ct_sink *sink, void *context) {
  struct text text;
  ct_drain(sink ? encode : sink, start(&text, sink, context));
}

#endif
