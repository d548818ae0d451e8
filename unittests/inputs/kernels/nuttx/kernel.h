/* As much of NuttX as the port meets is in this file. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mm_heap_s;
struct tcb_s {
  int pid;
  char name[16];
};
#define get_task_name(task) ((task)->name)

void sched_note_start(struct tcb_s *task);
void sched_note_stop(struct tcb_s *task);
void sched_note_suspend(struct tcb_s *task);
void sched_note_resume(struct tcb_s *task);
void sched_note_irqhandler(int irq, void *handler, bool enter);

#endif
