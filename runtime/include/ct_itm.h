/* A sink that writes to a stimulus port of a Cortex-M's ITM, for ct-server --swo. The debugger sets
   the ITM and the pin up. All of it is here, so a program that does not use it pays nothing. It
   needs privileged mode. See docs/streaming.md. */
#ifndef CT_ITM_H
#define CT_ITM_H

#include "ct.h"
#include "ct_wire.h"

/* How often the sink looks at a full FIFO before it takes the pin for stopped. */
#ifndef CT_ITM_PATIENCE
#define CT_ITM_PATIENCE 1000000UL
#endif

/* Define all four, or none. */
#ifndef CT_ITM_STIMULUS
#if defined(__ARM_ARCH_6M__) || defined(__ARM_ARCH_8M_BASE__)
#error "Cortex-M0, M0+ and M23 have no ITM; use ct_rtt.h"
#endif
#define CT_ITM_STIMULUS ((volatile uint32_t *)0xe0000000UL)
#define CT_ITM_TER (*(volatile uint32_t *)0xe0000e00UL)
#define CT_ITM_TCR (*(volatile uint32_t *)0xe0000e80UL)
#define CT_ITM_DEMCR (*(volatile uint32_t *)0xe000edfcUL)
#endif

#define CT_ITM_TRCENA 0x1000000UL /* in DEMCR; without it the other registers must not be read */
#define CT_ITM_ITMENA 1           /* in TCR */
#define CT_ITM_FIFOREADY 1        /* in a stimulus port */

struct ct_itm {
  uint8_t port;    /* 0 to 31 */
  uint8_t gave_up; /* 0 at first */
};

CT_INLINE int ct_itm_is_on(const struct ct_itm *itm) {
  return (CT_ITM_DEMCR & CT_ITM_TRCENA) && (CT_ITM_TCR & CT_ITM_ITMENA) &&
         (CT_ITM_TER >> itm->port & 1);
}

/* Whether the port is enabled and takes data. Drain only then, and events wait in their own buffer,
   which counts what it drops. */
CT_INLINE int ct_itm_ready(const struct ct_itm *itm) {
  return ct_itm_is_on(itm) && (CT_ITM_STIMULUS[itm->port] & CT_ITM_FIFOREADY);
}

/* A ct_sink, whose context is the struct ct_itm. It drops what the port does not take, and never
   waits twice for a FIFO that stands still. */
CT_IN_HEADER void ct_itm_sink(void *context, const void *bytes, size_t size) {
  struct ct_itm *itm = (struct ct_itm *)context;
  volatile uint32_t *port = CT_ITM_STIMULUS + itm->port;
  const uint8_t *at = (const uint8_t *)bytes;
  while (size && ct_itm_is_on(itm)) {
    unsigned long patience = itm->gave_up ? 0 : CT_ITM_PATIENCE;
    itm->gave_up = 1;
    while (!(*port & CT_ITM_FIFOREADY))
      if (!patience--)
        return;
    itm->gave_up = 0;
    if (size >= 4) {
      *port = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
      at += 4;
      size -= 4;
    } else {
      *(volatile uint8_t *)port = *at++;
      size--;
    }
  }
}

#endif
