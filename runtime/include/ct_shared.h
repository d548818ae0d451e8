/* A ring of bytes in memory that ct-server --shm can also see: a file in /dev/shm, a driver's
   mapping, or an emulator's RAM. One side writes and one reads, and neither takes a lock. */
#ifndef CT_SHARED_H
#define CT_SHARED_H

#include <stddef.h>
#include <stdint.h>

#define CT_SHARED_MAGIC 0x43547231UL /* "CTr1"; it also shows the writer's byte order */

/* The bytes follow this header. The counts wrap around at 2^32. */
struct ct_shared {
  volatile uint32_t magic;   /* stored last */
  volatile uint32_t size;    /* of the bytes; a power of two */
  volatile uint32_t written; /* only the target stores this */
  volatile uint32_t read;    /* only the server stores this */
  volatile uint32_t closed;  /* the target has finished */
};

#ifndef CT_SHARED_BARRIER
#if defined(__GNUC__) && !defined(__TINYC__)
#define CT_SHARED_BARRIER() __atomic_thread_fence(__ATOMIC_ACQ_REL)
#else
#define CT_SHARED_BARRIER() ((void)0)
#endif
#endif

/* Makes an empty ring of as much of `memory` as a power of two can use. */
static inline struct ct_shared *ct_shared_open(void *memory, size_t size) {
  struct ct_shared *ring = (struct ct_shared *)memory;
  uint32_t usable = 1;
  while (usable < 0x40000000UL && sizeof *ring + 2 * (size_t)usable <= size)
    usable *= 2;
  ring->size = usable;
  ring->written = 0;
  ring->read = 0;
  ring->closed = 0;
  CT_SHARED_BARRIER();
  ring->magic = CT_SHARED_MAGIC;
  return ring;
}

/* Copies what fits and returns how much that was. It never waits. */
static inline size_t ct_shared_write(struct ct_shared *ring, const void *bytes, size_t size) {
  volatile unsigned char *to = (volatile unsigned char *)(ring + 1);
  uint32_t written = ring->written, mask = ring->size - 1;
  size_t room = mask + 1 - (written - ring->read), done;
  CT_SHARED_BARRIER();
  for (done = 0; done != size && done != room; ++done)
    to[written++ & mask] = ((const unsigned char *)bytes)[done];
  CT_SHARED_BARRIER();
  ring->written = written;
  return done;
}

/* Lets the server stop once it has read everything. */
static inline void ct_shared_close(struct ct_shared *ring) {
  CT_SHARED_BARRIER();
  ring->closed = 1;
}

#endif
