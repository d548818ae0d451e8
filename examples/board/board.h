/* The little that the examples and tests need of a board. Each board is board.c, one C file and one
   linker script in this folder, and is a machine that QEMU emulates. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void board_put(char byte);
void board_print(const char *text);
void board_print_number(unsigned long number);

/* A ct_sink that writes to the UART. */
void board_sink(void *context, const void *bytes, size_t size);

/* Ends the emulation. Only the Cortex-M and RISC-V boards can pass `status` on. */
void board_exit(int status);

/* Sets RAM up, calls ct_start if the runtime is linked in, and runs main. */
void board_start(void);

/* The RISC-V board with -DBOARD_HARTS and QEMU's -smp. All harts but 0 sleep until they are
   started, one at a time. board_sleep returns once the hart has been woken since it last returned.
 */
unsigned board_hart(void);
void board_start_hart(unsigned hart, void (*entry)(void), void *stack_end);
void board_wake_hart(unsigned hart);
void board_sleep(void);

/* The MPS2 boards: their clock, and a counter that runs at that rate. */
#if defined(__ARM_ARCH) && __ARM_ARCH >= 8
#define BOARD_HZ 20000000
#define BOARD_COUNTER (*(volatile uint32_t *)0x50302018)
#else
#define BOARD_HZ 25000000
#define BOARD_COUNTER (*(volatile uint32_t *)0x40028018)
#endif

#ifdef __cplusplus
}
#endif

#endif
