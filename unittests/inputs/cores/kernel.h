/* A cooperative scheduler for two RISC-V harts, which moves its tasks between them. */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>

#define HARTS 2
#define TASKS 4

unsigned this_hart(void);

/* Runs `work` in each task, and returns on hart 0 when all have ended. */
void run_tasks(void (*work)(unsigned task));

/* The task goes on on a hart that SEED chooses, or with `move` on the other one. */
void yield(int move);

void take_mutex(void);
void give_mutex(void);

void *malloc(size_t size);
void free(void *block);

#endif
