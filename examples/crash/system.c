/* Starts one task on a stack of its own, and sends the flight recorder when it faults. */
#include "board.h"
#include "ct.h"
#include "ct_backtrace.h"
#include "ct_hooks.h"

enum { PARSER_ID = 1, STACK_WORDS = 256 };

static uint64_t parser_stack[STACK_WORDS];

void parser_task(void);

__attribute__((naked)) void HardFault_Handler(void) {
  __asm__("ldr r0, =ct_fault_handler\n\tbx r0\n\t.ltorg");
}

void ct_after_fault(void) {
  ct_dump(board_sink, 0);
  board_exit(3);
}

int main(void) {
  ct_task_create(PARSER_ID, "parser");
  ct_task_enter(PARSER_ID);
  /* Moves to the process stack. The task has no caller: its return address is all ones. */
  __asm__ volatile(".syntax unified\n\t"
                   "msr psp, %0\n\tmsr control, %1\n\tisb\n\tmov lr, %2\n\tbx %3"
                   :
                   : "l"(parser_stack + STACK_WORDS), "l"(2), "l"(-1), "l"(parser_task)
                   : "lr", "memory");
  return 0;
}
