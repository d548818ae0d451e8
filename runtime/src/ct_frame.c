#include "ct_config.h"

#include "ct_frame.h"

uint32_t ct_check(uint32_t check, const void *bytes, size_t size) {
  const uint8_t *at = (const uint8_t *)bytes;
  while (size--)
    check = ct_check_step(check, *at++);
  return check;
}

#if !CT_SMALL_STACK

static uint32_t send(struct ct_writer *writer, uint32_t check, const void *bytes, size_t size) {
  if (size)
    writer->sink(writer->context, bytes, size);
  return ct_check(check, bytes, size);
}

void ct_write_frame(struct ct_writer *writer, unsigned kind, const void *fields, size_t fields_size,
                    const void *rest, size_t rest_size) {
  struct ct_frame_header header;
  uint32_t check;
  header.sync = CT_FRAME_SYNC;
  header.format = (uint8_t)(ct_native_format() | writer->unnumbered);
  header.kind = (uint8_t)kind;
  header.sequence = writer->sequence++;
  header.length = (uint32_t)(fields_size + rest_size);
  check = send(writer, CT_CHECK_SEED, &header, sizeof header);
  check = send(writer, check, fields, fields_size);
  check = send(writer, check, rest, rest_size);
  send(writer, 0, &check, sizeof check);
}

/* A counter that grew between the reading of two of its bytes would be a number it never held. */
static void copy_counters(uint8_t *to, const volatile uint8_t *from, size_t size) {
  size_t at = 0;
#if CT_CORES > 1
  while (at < size) {
    ct_counter_word word;
    size_t byte;
    if (CT_STARTS_WORD(from + at, size - at)) {
      word = *(const volatile ct_counter_word *)(const volatile void *)(from + at);
      for (byte = 0; byte < sizeof word; byte++)
        to[at++] = ((const volatile uint8_t *)&word)[byte];
    } else {
      to[at] = from[at];
      at++;
    }
  }
#elif defined(CT_PORT_COPY_WORD)
  for (; size - at >= sizeof(unsigned long); at += sizeof(unsigned long))
    CT_PORT_COPY_WORD(to + at, from + at);
#endif
  while (at < size) {
    ct_lock_t lock = ct_port_lock();
    do
      to[at] = from[at];
    while (++at < size && at % 8);
    ct_port_unlock(lock);
  }
}

void ct_write_counters(struct ct_writer *writer, const struct ct_counter_range *range,
                       uint32_t dump, uint32_t resets) {
  const struct ct_unit *unit = range->unit;
  uint32_t done = 0;
  struct ct_unit_frame frame;
  uint8_t bytes[CT_UNIT_FRAME_BYTES];
  frame.stamp_low = unit->stamp_low;
  frame.stamp_high = unit->stamp_high;
  frame.first_tag = unit->first_tag;
  frame.size = unit->size;
  frame.instance = (uint32_t)(uintptr_t)unit->counters;
  frame.dump = dump;
  frame.resets = resets;
  do {
    uint32_t left = range->size - done;
    size_t size = left < sizeof bytes ? (size_t)left : sizeof bytes;
    if (size)
      copy_counters(bytes, range->counters + done, size);
    frame.offset = range->offset + done;
    ct_write_frame(writer, CT_FRAME_UNIT, &frame, sizeof frame, bytes, size);
    done += sizeof bytes;
  } while (done < range->size);
}

#endif
