#include "kernel.h"
#include <string.h>

static struct tcb_s idle = {0, "Idle_Task"}, first = {1, "app"}, second = {2, "app"};

static void tick(struct tcb_s *from, struct tcb_s *to) {
  sched_note_irqhandler(15, NULL, true);
  sched_note_irqhandler(15, NULL, false);
  sched_note_suspend(from);
  sched_note_resume(to);
}

int main(void) {
  tick(&idle, &idle); /* before the idle task is announced */
  sched_note_start(&idle);
  sched_note_start(&first);
  sched_note_start(&second);
  strcpy(second.name, "by_other");
  tick(&idle, &first);
  tick(&first, &first);
  strcpy(first.name, "by_itself");
  tick(&first, &second);
  tick(&second, &idle);
  sched_note_stop(&second);
  sched_note_start(&second); /* a new task in the same place */
  sched_note_start(&first);  /* task_restart */
  return 0;
}
