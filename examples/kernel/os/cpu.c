/* All that is particular to the Cortex-M3: stacks, the tick and the context switch. */
#include "internal.h"

#define ICSR (*(volatile uint32_t *)0xe000ed04)
#define SHPR3 (*(volatile uint32_t *)0xe000ed20)
#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)

enum { CYCLES_PER_TICK = 2500, PENDSV_EXCEPTION = 14, SYSTICK_EXCEPTION = 15 };

/* PendSV_Handler saves the first part, and the processor the rest. */
struct saved_registers {
  uint32_t r4_to_r11[8];
  uint32_t r0, r1, r2, r3, r12, lr, pc, xpsr;
};

void cpu_prepare_stack(struct task *task, void (*entry)(void *), void *argument) {
  struct saved_registers *saved = (struct saved_registers *)((char *)task->stack + STACK_BYTES) - 1;
  saved->r0 = (uint32_t)argument;
  saved->lr = (uint32_t)task_end;
  saved->pc = (uint32_t)entry & ~1u;
  saved->xpsr = 1u << 24; /* Thumb state */
  task->stack_pointer = (uint32_t *)saved;
}

void cpu_start(void) {
  /* The caller keeps its stack, as a task's; handlers get one of their own. */
  static uint64_t handler_stack[128];
  __asm__ volatile("mov r0, sp\n"
                   "msr psp, r0\n"
                   "msr control, %0\n"
                   "isb\n"
                   "msr msp, %1"
                   :
                   : "r"(2), "r"(handler_stack + 128)
                   : "r0", "memory");
  SHPR3 = 0x80ff0000; /* PendSV below SysTick, so that a switch waits for every interrupt */
  SYSTICK_RELOAD = CYCLES_PER_TICK - 1;
  SYSTICK_CONTROL = 7;
  cpu_request_switch();
}

void cpu_stop(void) { SYSTICK_CONTROL = 0; }

void cpu_sleep(void) { __asm__ volatile("wfi"); }

void cpu_request_switch(void) {
  ICSR = 1u << 28;
  __asm__ volatile("dsb\nisb" ::: "memory");
}

__attribute__((naked)) uint32_t *cpu_stack_pointer(void) { __asm__("mov r0, sp\nbx lr"); }

uint32_t cpu_lock(void) {
  uint32_t state;
  __asm__ volatile("mrs %0, primask\ncpsid i" : "=r"(state)::"memory");
  return state;
}

void cpu_unlock(uint32_t state) {
  __asm__ volatile("msr primask, %0\nisb" ::"r"(state) : "memory");
}

void SysTick_Handler(void) {
  hook_isr_enter(SYSTICK_EXCEPTION);
  scheduler_tick();
  hook_isr_exit(SYSTICK_EXCEPTION);
}

/* Takes the stack of the task that was running, and gives that of the next. */
__attribute__((used)) static uint32_t *switch_task(uint32_t *stack_pointer) {
  hook_isr_enter(PENDSV_EXCEPTION);
  struct task *next = scheduler_choose();
  current_task->stack_pointer = stack_pointer;
  if (next != current_task) {
    hook_task_switch(current_task, next);
    next->entries++;
    current_task = next;
  }
  hook_isr_exit(PENDSV_EXCEPTION);
  return next->stack_pointer;
}

__attribute__((naked)) void PendSV_Handler(void) {
  __asm__("cpsid i\n"
          "mrs r0, psp\n"
          "stmdb r0!, {r4-r11}\n"
          "mov r4, lr\n"
          "bl switch_task\n"
          "mov lr, r4\n"
          "ldmia r0!, {r4-r11}\n"
          "msr psp, r0\n"
          "cpsie i\n"
          "bx lr");
}
