/* Prints the instructions that it takes to send to a queue that a higher-priority task waits on,
   until the sender runs again. Under -icount shift=0 an instruction takes a nanosecond. */
#include "board.h"
#include "kernel.h"

enum { ROUNDS = 4000 };

static struct queue queue;

static void receiver(void *unused) {
  (void)unused;
  while (queue_receive(&queue))
    ;
}

static void sender(void *unused) {
  (void)unused;
  uint32_t start = BOARD_COUNTER;
  for (int round = 0; round < ROUNDS; round++)
    queue_send(&queue, &queue);
  board_print_number((BOARD_COUNTER - start) * (1000000000 / BOARD_HZ) / ROUNDS);
  queue_send(&queue, NULL);
}

int main(void) {
  task_create("receiver", 2, receiver, NULL);
  task_create("sender", 1, sender, NULL);
  kernel_run();
  return 0;
}
