/* A task that trusts a channel number from the wire, and crashes on the third message. */
#include "ct.h"
#include <stdint.h>

#define SEPARATE __attribute__((noinline)) /* as if it were in another file */

struct message {
  uint32_t channel, value;
};

uint32_t levels[4];

static inline uint32_t level_of(uint32_t channel) { return *(volatile uint32_t *)&levels[channel]; }

SEPARATE static void adjust(const struct message *message) {
  uint32_t level = level_of(message->channel);
  levels[message->channel] = level + message->value;
}

SEPARATE static void dispatch(const struct message *message) {
  ct_mark_value(1, message->channel);
  adjust(message);
  ct_mark(2);
}

void parser_task(void) {
  static const struct message inbox[] = {{0, 10}, {3, 20}, {0x34000000, 30}};
  const struct message *next;
  for (next = inbox; next != inbox + 3; next++)
    dispatch(next);
}
