/* Queues of pointers. */
#include "internal.h"

int queue_send(struct queue *queue, void *item) {
  uint32_t state = cpu_lock();
  int has_room = queue->count < QUEUE_LENGTH;
  if (has_room) {
    queue->items[(queue->first + queue->count++) % QUEUE_LENGTH] = item;
    hook_object_give(queue);
    task_wake_all(queue);
  }
#if CT_WAITS
  if (!has_room)
    hook_object_miss(queue);
#endif
  cpu_unlock(state);
  return has_room;
}

void *queue_receive(struct queue *queue) {
  uint32_t state = cpu_lock();
  while (queue->count == 0) {
    task_wait_for(queue);
    cpu_unlock(state);
    state = cpu_lock();
  }
  void *item = queue->items[queue->first];
  queue->first = (queue->first + 1) % QUEUE_LENGTH;
  queue->count--;
  hook_object_take(queue);
  cpu_unlock(state);
  return item;
}
