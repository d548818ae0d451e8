/* Writes the frames of ct_wire.h. It keeps no state of its own, so every port can use it. */
#ifndef CT_FRAME_H
#define CT_FRAME_H

#include "../include/ct.h"
#include "../include/ct_unit.h"
#include "../include/ct_wire.h"

struct ct_writer {
  ct_sink *sink;
  void *context;
  uint8_t sequence;
  uint8_t unnumbered; /* 0 or CT_FORMAT_UNNUMBERED */
  uint8_t was_reset;  /* 0 or CT_RUN_WAS_RESET, for the next dump */
};

/* The header's `format` for this machine. */
CT_INLINE uint8_t ct_native_format(void) {
  union {
    uint16_t number;
    uint8_t bytes[2];
  } order;
  order.number = CT_FORMAT_BIG_ENDIAN << 8;
  return (uint8_t)(CT_FORMAT_VERSION << CT_FORMAT_VERSION_SHIFT | order.bytes[0] |
                   (sizeof(void *) > 4   ? 3
                    : sizeof(void *) > 2 ? 2
                                         : 1));
}

uint32_t ct_check(uint32_t check, const void *bytes, size_t size);

/* One frame whose payload is `fields` and then `rest`. The sink gets the header in one piece. */
void ct_write_frame(struct ct_writer *writer, unsigned kind, const void *fields, size_t fields_size,
                    const void *rest, size_t rest_size);

/* `size` bytes of a unit's counters, from `offset` on. */
struct ct_counter_range {
  const struct ct_unit *unit;
  const volatile uint8_t *counters;
  uint32_t offset, size;
};

/* In as many frames as it takes, and at least one. */
void ct_write_counters(struct ct_writer *writer, const struct ct_counter_range *range,
                       uint32_t dump, uint32_t resets);

#endif
