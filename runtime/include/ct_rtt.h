/* A sink that a debug probe polls while the core runs, laid out as RTT. All of it is here, so a
   program that does not use it pays nothing, whatever its linker. See docs/streaming.md. */
#ifndef CT_RTT_H
#define CT_RTT_H

#include "ct.h"
#include "ct_wire.h"

/* How often the sink looks at a full ring before it takes the reader for gone. 0 never waits. */
#ifndef CT_RTT_PATIENCE
#define CT_RTT_PATIENCE 4000000UL
#endif

#ifndef CT_RTT_BARRIER
#if defined(__GNUC__) && !defined(__TINYC__)
#define CT_RTT_BARRIER() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define CT_RTT_BARRIER() ((void)0)
#endif
#endif

/* The ring is empty when the offsets are equal, so one byte of it is never used. */
struct ct_rtt_channel {
  const char *name;
  volatile uint8_t *bytes;
  uint32_t size;
  uint32_t written; /* only the target stores this */
  uint32_t read;    /* only the probe stores this */
  uint32_t flags;   /* a probe may ask here for waits without end, which we do not grant */
};

/* What the probe searches RAM for. Further channels follow the first. */
struct ct_rtt_block {
  char id[16];
  uint32_t up_count, down_count;
  struct ct_rtt_channel first;
};

struct ct_rtt {
  volatile struct ct_rtt_block block; /* first, so that both have one address */
  volatile struct ct_rtt_channel *channel;
  uint32_t left;     /* bytes of this frame that are still to come */
  uint32_t gave_up;  /* one more than `read` was when patience ran out, or 0 */
  uint8_t is_losing; /* this frame, or between frames the last one */
};

CT_INLINE void ct_rtt_use(struct ct_rtt *rtt, volatile struct ct_rtt_channel *channel, void *ring,
                          size_t size) {
  rtt->block.id[0] = 0; /* It may be left from before a reset. */
  CT_RTT_BARRIER();
  rtt->channel = channel;
  rtt->left = rtt->gave_up = rtt->is_losing = 0;
  channel->name = "ct";
  channel->written = 0;
  channel->read = 0;
  channel->flags = 0;
  channel->bytes = (volatile uint8_t *)ring;
  CT_RTT_BARRIER();
  channel->size = (uint32_t)size; /* OpenOCD reads a channel once it has a size. */
}

/* Makes a control block with one channel. Give the ring 512 bytes or more. */
CT_INLINE void ct_rtt_open(struct ct_rtt *rtt, void *ring, size_t size) {
  /* Backwards and volatile, so that a search finds the ID nowhere but in a finished block. */
  const volatile char *letter = "TTR REGGES";
  unsigned at = sizeof rtt->block.id;
  ct_rtt_use(rtt, &rtt->block.first, ring, size);
  rtt->block.up_count = 1;
  rtt->block.down_count = 0;
  while (at--) {
    CT_RTT_BARRIER();
    rtt->block.id[at] = (char)(at < 10 ? *letter++ : 0);
  }
}

/* For a program that has a control block already: takes its up channel `number`. Returns 0, and
   changes nothing, if the block is not set up yet, or that channel is missing or in use. */
CT_INLINE int ct_rtt_join(struct ct_rtt *rtt, volatile void *block, unsigned number, void *ring,
                          size_t size) {
  volatile struct ct_rtt_block *theirs = (volatile struct ct_rtt_block *)block;
  volatile struct ct_rtt_channel *channels =
      (volatile struct ct_rtt_channel *)((volatile char *)block +
                                         offsetof(struct ct_rtt_block, first));
  if (!theirs->id[0] || number >= theirs->up_count || channels[number].size)
    return 0;
  ct_rtt_use(rtt, channels + number, ring, size);
  return 1;
}

/* Whether the probe has taken all that was sent. Drain only then, and events wait in their own
   buffer, which counts what it drops. */
CT_INLINE int ct_rtt_ready(const struct ct_rtt *rtt) {
  return rtt->channel && rtt->channel->read == rtt->channel->written;
}

/* Waits for `wanted` free bytes as long as the reader moves, and never twice for one that stands.
 */
CT_IN_HEADER int ct_rtt_wait(struct ct_rtt *rtt, uint32_t wanted) {
  uint32_t size = rtt->channel->size, written = rtt->channel->written;
  for (;;) {
    uint32_t read = rtt->channel->read;
    unsigned long patience = 0;
    if (rtt->gave_up != read + 1) {
      rtt->gave_up = 0;
      patience = CT_RTT_PATIENCE;
    }
    if ((read > written ? read : read + size) - written > wanted)
      return 1;
    while (rtt->channel->read == read) {
      if (!patience--) {
        rtt->gave_up = read + 1;
        return 0;
      }
    }
  }
}

/* A ct_sink, whose context is the struct ct_rtt. A frame for which no room comes is dropped whole.
   The header of the first such frame is sent, in room kept for it, so that the loss shows even if
   nothing ever follows. */
CT_IN_HEADER void ct_rtt_sink(void *context, const void *bytes, size_t size) CT_REENTRANT {
  struct ct_rtt *rtt = (struct ct_rtt *)context;
  volatile struct ct_rtt_channel *channel = rtt->channel;
  const struct ct_frame_header *header = (const struct ct_frame_header *)bytes;
  const uint8_t *from = (const uint8_t *)bytes;
  uint8_t skips = rtt->is_losing;
  if (!channel)
    return;
  if (!rtt->left) {
    uint32_t wanted;
    rtt->left = (uint32_t)size;
    if (size == sizeof *header && *from == CT_FRAME_SYNC)
      rtt->left += header->length + (uint32_t)sizeof(uint32_t);
    wanted = rtt->left + (uint32_t)sizeof *header;
    /* A frame that is larger than the ring goes piece by piece. */
    rtt->is_losing = !ct_rtt_wait(rtt, wanted < channel->size ? wanted : channel->size - 1);
    skips &= rtt->is_losing;
  }
  rtt->left -= (uint32_t)size;
  while (size && !skips) {
    volatile uint8_t *ring = channel->bytes;
    uint32_t written = channel->written, end = channel->size, read;
    if (!ct_rtt_wait(rtt, 1)) {
      rtt->is_losing = 1;
      return;
    }
    read = channel->read;
    CT_RTT_BARRIER();
    do {
      ring[written] = *from++;
      if (++written == end)
        written = 0;
    } while (--size && (written + 1 == end ? 0 : written + 1) != read);
    CT_RTT_BARRIER();
    channel->written = written;
  }
}

#endif
