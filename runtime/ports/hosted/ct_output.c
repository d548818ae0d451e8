/* Frames on their way to the capture, and gaps in it for memory to be mapped into. All of this
   runs with the process's lock held. */
#include "ct_process.h"

static void ct_flush_output(void) {
  if (ct_process->unwritten)
    ct_write_file(&ct_process->file, ct_process->output, ct_process->unwritten);
  ct_process->unwritten = 0;
}

/* A ct_sink. Null `bytes` are zeros. */
static void ct_output(void *context, const void *bytes, size_t size) {
  (void)context;
  while (size) {
    uint8_t *to = ct_process->output + ct_process->unwritten;
    size_t room = sizeof ct_process->output - ct_process->unwritten;
    size_t piece = size < room ? size : room;
    if (bytes) {
      ct_copy(to, bytes, piece);
      bytes = (const char *)bytes + piece;
    } else {
      ct_zero(to, piece);
    }
    size -= piece;
    ct_process->unwritten += piece;
    if (piece == room)
      ct_flush_output();
  }
}

static struct ct_writer ct_capture = {ct_output, 0, 0, CT_FORMAT_UNNUMBERED, 0};

static void ct_output_frame(unsigned kind, const void *fields, size_t size, const char *text) {
  ct_write_frame(&ct_capture, kind, fields, size, text, ct_length(text));
}

static uint64_t ct_output_position(void) { return ct_process->file.size + ct_process->unwritten; }

/* From the start of the next frame to `offset`. */
static void ct_set_distance(uint32_t *low, uint32_t *high, uint64_t offset) {
  uint64_t distance = offset - ct_output_position();
  *low = (uint32_t)distance;
  *high = (uint32_t)(distance >> 32);
}

/* Writes a gap that holds `content`, or zeros, from a page boundary on, and returns that offset;
   or 0 if the capture cannot be mapped. The bytes are really written, so that a full disk shows
   now and not as a SIGBUS later. */
static uint64_t ct_output_gap(const void *content, size_t size) {
  struct ct_gap_frame gap;
  uint64_t start = ct_output_position() + sizeof(struct ct_frame_header) + sizeof gap + 4;
  size_t padding = (size_t)-start & (ct_page_size() - 1);
  if (ct_process->file.kind != CT_FILE)
    return 0;
  gap.size = (uint32_t)(padding + size);
  ct_output_frame(CT_FRAME_GAP, &gap, sizeof gap, 0);
  ct_output(0, 0, padding);
  ct_output(0, content, size);
  ct_flush_output();
  return ct_process->file.kind == CT_FILE ? start + padding : 0;
}

/* In place of what is at `address`, or anywhere if that is null. Null if it fails. */
static void *ct_map_gap(void *address, size_t size, uint64_t offset) {
  int flags = MAP_SHARED | (address ? MAP_FIXED : 0);
  return offset ? ct_map(address, size, flags, ct_process->file.descriptor, offset) : 0;
}

static const char ct_caveat[] = "some counters could not be mapped into the capture, so their hits "
                                "since the last dump are missing";

/* A warning that stands unless the run gets as far as withdrawing it. */
static void ct_output_caveat(void) {
  if (ct_process->file.kind != CT_FILE || ct_process->caveat_offset)
    return;
  ct_process->caveat_offset = ct_output_position();
  ct_output_frame(CT_FRAME_WARNING, 0, 0, ct_caveat);
}

/* Turns it into a gap of the same length. */
static void ct_withdraw_caveat(void) {
  struct ct_gap_frame gap;
  uint64_t end;
  if (!ct_process->caveat_offset)
    return;
  ct_flush_output();
  end = ct_process->file.size;
  ct_process->file.size = ct_process->caveat_offset;
  gap.size = (uint32_t)(sizeof ct_caveat - 1 - sizeof gap);
  ct_output_frame(CT_FRAME_GAP, &gap, sizeof gap, 0);
  ct_flush_output();
  ct_process->file.size = end;
  ct_process->caveat_offset = 0;
}
