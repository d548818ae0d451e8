/* A run whose start a flight recorder overwrites. It ends with an inversion and a deadlock. */
#include <ct.h>
#include <ct_hooks.h>
#include <stdint.h>

enum { LOW = 1, MEDIUM, HIGH, GONE, BUS, LOG, JOBS, OTHERS = 100 };

/* On the host, tasks and objects are made on the last core, and used on the first. */
unsigned on_core;
uint32_t ticks;

static unsigned running;
static void run(unsigned task) {
  ticks++;
  ct_task_switch(running, task);
  running = task;
}

static void flood(void) {
  for (unsigned mark = 0; mark < 1000; mark++)
    ct_mark(mark);
}

static void play(void) {
  static const char *const names[] = {0, "low", "medium", "high", "gone"};
  on_core = LAST_CORE;
  for (unsigned task = LOW; task <= GONE; task++)
    ct_task_create(task, names[task]), ct_task_priority(task, 9), ct_task_priority(task, task);
  ct_task_delete(GONE);
  ct_object_create(JOBS, CT_QUEUE, "jobs");
  for (unsigned id = OTHERS; id < 2 * OTHERS; id++)
    ct_object_create(id, CT_SEMAPHORE, "deleted"), ct_object_delete(id);
  ct_object_create(BUS, CT_MUTEX, 0), ct_object_rename(BUS, "bus");
  for (unsigned id = 2 * OTHERS; id < 3 * OTHERS; id++)
    ct_object_create(id, CT_SEMAPHORE, 0);
  ct_object_create(LOG, CT_MUTEX, "a log whose name is longer than is kept");
  flood();
  on_core = 0;
  flood();

  ticks++, ct_task_enter(running = LOW), ct_object_take(BUS);
  run(HIGH), ct_object_take(LOG), ct_task_wait(BUS);
  run(MEDIUM), ct_task_wait(JOBS);
  run(LOW), ct_task_wait(LOG);
  ct_task_exit(LOW);
}

#ifndef __arm__
#include <stdio.h>
unsigned long ct_port_lock(void) { return 0; }
void ct_port_unlock(unsigned long state) { (void)state; }
static void sink(void *file, const void *bytes, size_t size) { fwrite(bytes, 1, size, file); }

int main(void) {
  FILE *file = fopen("run.ctc", "wb");
  play();
  ct_dump(sink, file);
  return fclose(file);
}
#else
__attribute__((noinline)) void halt(void) {
  for (;;)
    __asm__ volatile("");
}

int main(void) {
  play();
  halt();
}
#endif
