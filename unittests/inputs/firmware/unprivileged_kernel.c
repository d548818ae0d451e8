/* Runs work(0) and work(1) as unprivileged tasks, and switches between them every few hundred
   instructions. Like RTX, it sets CONTROL once and not for each task. With PROTECT, an MPU leaves
   them their stacks and the 4 KiB at ct_shared, and the run ends by showing that it does. */
#include "board.h"
#include "ct.h"
#include "ct_hooks.h"

#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define SCB ((volatile uint32_t *)0xe000ed00)
#define MPU ((volatile uint32_t *)0xe000ed90)
enum { ICSR = 1, SHPR2 = 7, SHPR3 = 8, PEND_SV = 1 << 28 };
enum { MPU_CONTROL = 1, MPU_NUMBER, MPU_BASE, MPU_LIMIT, MPU_ATTRIBUTES = 12 };
enum { STACK_WORDS = 512, SAVED_WORDS = 8, FRAME_WORDS = 8 };
enum { FINISHED = 70, FOUND_PRIVILEGED };

void work(unsigned task);
extern char ct_shared[];

static uint32_t stacks[2][STACK_WORDS] __attribute__((aligned(4096)));
static uint32_t *saved[2];
static volatile unsigned running, finished, switches, kernels_own;

static void end(void) {
  SYSTICK[0] = 0;
  ct_dump(board_sink, 0);
  board_exit(switches < 100);
}

/* Takes its argument from the register, which a handler before it must not have changed. */
void kernel_call(unsigned request) {
  if (request != FINISHED)
    board_exit(request);
  finished++;
}

static void call_kernel(unsigned request) {
  register unsigned r0 __asm__("r0") = request;
  __asm__ volatile("svc 0" : : "r"(r0) : "memory");
}

void check_unprivileged(void) {
  uint32_t control;
  __asm__ volatile("mrs %0, control" : "=r"(control));
  if (!(control & 1))
    call_kernel(FOUND_PRIVILEGED);
}

static void task(unsigned number) {
  work(number);
  call_kernel(FINISHED);
  for (;;) {
  }
}

static void trespass(void) { kernels_own = 1; }

void HardFault_Handler(void) {
  if (finished != 2)
    board_exit(4);
  end();
}

void SysTick_Handler(void) {
  ct_clock_tick();
  SCB[ICSR] = PEND_SV;
}

static uint32_t *new_stack(unsigned number, void (*entry)()) {
  uint32_t *frame = stacks[number] + STACK_WORDS - FRAME_WORDS;
  frame[0] = number;
  frame[5] = 0;
  frame[6] = (uint32_t)entry & ~1u;
  frame[7] = 1 << 24;
  return frame - SAVED_WORDS;
}

__attribute__((used)) uint32_t *next_stack(uint32_t *left) {
  if (finished == 2) {
#ifdef PROTECT
    SYSTICK[0] = 0;
    return new_stack(0, trespass);
#endif
    end();
  }
  if (switches++) {
    saved[running] = left;
    ct_task_exit(running + 1);
  }
  running ^= 1;
  ct_task_enter(running + 1);
  return saved[running];
}

/* The tasks use no floating point. */
__attribute__((naked)) void PendSV_Handler(void) {
  __asm__(".syntax unified\n"
          "mrs r0, psp\nsubs r0, #32\nmov r1, r0\nstm r1!, {r4-r7}\n"
          "mov r4, r8\nmov r5, r9\nmov r6, r10\nmov r7, r11\nstm r1!, {r4-r7}\n"
          "mov r4, lr\nbl next_stack\nmov lr, r4\n"
          "mov r1, r0\nadds r1, #16\nldm r1!, {r4-r7}\nmsr psp, r1\n"
          "mov r8, r4\nmov r9, r5\nmov r10, r6\nmov r11, r7\nldm r0!, {r4-r7}\nbx lr");
}

static void allow(unsigned region, uintptr_t start, unsigned size_bits, int writable) {
  MPU[MPU_NUMBER] = region;
#if __ARM_ARCH >= 8
  MPU[MPU_ATTRIBUTES] = 0x44;
  MPU[MPU_BASE] = start | (writable ? 3 : 6);
  MPU[MPU_LIMIT] = (start + (1 << size_bits) - 32) | 1;
#else
  MPU[MPU_BASE] = start;
  MPU[MPU_LIMIT] = (writable ? 0x13020000 : 0x06020000) | (size_bits - 1) << 1 | 1;
#endif
}

int main(void) {
  static uint32_t first_stack[64] __attribute__((aligned(256)));
#ifdef PROTECT
  allow(0, (uintptr_t)main & ~0x3fffffu, 22, 0);
  allow(1, (uintptr_t)stacks, 12, 1);
  allow(2, (uintptr_t)ct_shared, 12, 1);
  allow(3, (uintptr_t)first_stack, 8, 1);
  MPU[MPU_CONTROL] = 5;
#endif
  for (unsigned number = 0; number != 2; number++) {
    saved[number] = new_stack(number, task);
    ct_task_create(number + 1, number ? "second" : "first");
  }
  /* The least that SVCall may have: the priority of PendSV and SysTick. */
  SCB[SHPR2] = 0xff000000;
  SCB[SHPR3] = 0xffff0000;
  SYSTICK[1] = 22;
  SYSTICK[0] = 7;
  __asm__ volatile("msr psp, %0\nmsr control, %1\nisb\n1: b 1b" : : "r"(first_stack + 64), "r"(3));
}
