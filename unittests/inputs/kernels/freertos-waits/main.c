/* From the first `=` on, such comments list all events but those of entries and exits: whom each
   concerns, its kind, and its object, waker or numbers. */
#include "FreeRTOS.h"

static struct task low = {.pcTaskName = "low", .uxPriority = 1};
static struct task high = {.pcTaskName = "high", .uxPriority = 3};
static uint32_t low_stack[32] __attribute__((aligned(8)));
static uint32_t high_stack[21] __attribute__((aligned(8)));
static struct queue box, set, lock, seats;
static struct stream stream;
static int group;
static void (*volatile handler)(void);

void SysTick_Handler(void) {
  handler();
  handler = NULL;
}

static void interrupt(void (*work)(void)) {
  handler = work;
  *(volatile unsigned long *)0xe000ed04UL = 1UL << 26;
  while (handler)
    continue;
}

static void send(void) { send_from_isr(&box); }
static void receive(void) { receive_from_isr(&box); }
static void resume(void) { resume_from_isr(&high); }
static void signal_high(void) { notify_from_isr(&high, 1); }

static void mutexes(void) {
  make(&lock, queueQUEUE_TYPE_RECURSIVE_MUTEX, 1, 0, "lock"); // = low create lock
  xQueueReceive(&lock);                                       // = low take lock
  run(&high);
  block(&lock, RECEIVERS);    // = high wait lock
  xTaskPriorityInherit(&low); // = low inherit 3
  run(&low);
  xQueueGenericSend(&lock);              // = low give lock; high ready low
  vTaskPrioritySet(&low, 2);             // = low priority 2
  make(&seats, COUNTING, 5, 2, "seats"); // = low create seats; low level 0 5; low level 2 5
}

static void queues(void) {
  make(&box, BASE, 1, 0, "box"); // = low create box; low level 0 1
  run(&high);
  xQueueReceive(&box);    // = high miss box
  block(&box, RECEIVERS); // = high wait box
  run(&low);
  interrupt(send); // = SysTick_Handler give box; high ready SysTick_Handler
  run(&high);
  xQueueGenericSend(&box); // = high level 0 1; high give box
  block(&box, SENDERS);    // = high wait-for-room box
  run(&low);
  interrupt(receive);            // = SysTick_Handler take box; high ready SysTick_Handler
  make(&set, BASE, 4, 0, "set"); // = low create set; low level 0 4
  box.set = &set;
  run(&high);
  block(&set, RECEIVERS); // = high wait set
  run(&low);
  interrupt(send); // = SysTick_Handler give box; SysTick_Handler give set
                   // = high ready SysTick_Handler
  run(&high);
  xQueueReceive(&box);    // = high take box
  block(&box, RECEIVERS); // = high wait box
  box.set = NULL;
  box.locks[RECEIVERS] = 0;
  interrupt(send);           // = SysTick_Handler give box
  xTaskIncrementTick(&high); // = high timeout; high ready high
  reset_and_delete(&box);    // = high level 0 1; high delete box
}

static void sleeps(void) {
  vTaskDelay();              // = high wait
  xTaskIncrementTick(&high); // = high timeout; high ready high
  delay_until(&set);         // = high wait set
  xTaskIncrementTick(&high); // = high timeout; high ready high
  suspend(&high);            // = high suspend
  run(&low);
  interrupt(resume); // = high ready SysTick_Handler
  xTaskResumeAll(&high);
  use_event_group(&group); // = low create group; low give group; low take group
                           // = low wait group; low timeout; low ready low
                           // = low miss group; low delete group
}

static void notifications(void) {
  make_stream(&stream); // = low create stream
  run(&high);
  await_notification(1); // = high wait high[1]
  run(&low);
  interrupt(signal_high); // = SysTick_Handler give high[1]; high ready SysTick_Handler
  run(&high);
  end_notification(1);              // = high take high[1]
  await_stream(&stream, RECEIVERS); // = high wait stream
  run(&low);
  write_stream(&stream); // = low give stream; high ready low
  run(&high);
  end_stream_wait(&stream, RECEIVERS, 1); // = high take stream
  await_stream(&stream, SENDERS);         // = high wait-for-room stream
  xTaskIncrementTick(&high);              // = high timeout; high ready high
  end_stream_wait(&stream, SENDERS, 0);   // = high miss stream
  await_notification(0);                  // = high wait high
  run(&low);
  notify(&high, 0, eNoAction); // = low give high; high ready low
}

int main(void) {
  create(&low, low_stack, 32);
  create(&high, high_stack, 21);
  run(&low);
  mutexes();
  queues();
  sleeps();
  notifications();
  low_stack[5] = high_stack[18] = 0;
  destroy(&high); // = low delete high[1]; low delete high; high delete
  return 0;
}
