/* Start-up for a Cortex-M or RISC-V, in the order of CMSIS: SystemInit comes before the RAM. */
extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_end[];
int main(void);

__attribute__((weak)) void SystemInit(void) {}

__attribute__((weak)) void clear(volatile char *from, char *end) {
  while (from < end)
    *from++ = 0;
}

__attribute__((weak, aligned(4))) void Default_Handler(void) {
  for (;;)
    ;
}

#ifdef __riscv
__asm__(".pushsection .vectors, \"ax\"\n"
        ".global Reset_Handler\n"
        "Reset_Handler:\n"
        "  la sp, stack_end\n"
        "  la t0, Default_Handler\n"
        "  csrw mtvec, t0\n"
        "  j start\n"
        ".popsection");
#else
#define start Reset_Handler
#endif

__attribute__((used)) void start(void) {
  const char *from = data_image;
  volatile char *to = data_start;
  SystemInit();
  while (to < data_end)
    *to++ = *from++;
  clear(bss_start, bss_end);
  main();
  for (;;)
    ;
}

#ifndef __riscv
void SysTick_Handler(void) __attribute__((weak, alias("Default_Handler")));

__attribute__((section(".vectors"), used)) static const struct {
  char *stack;
  void (*handlers[15])(void);
} vectors = {stack_end,
             {start, Default_Handler, Default_Handler, Default_Handler, Default_Handler,
              Default_Handler, [10] = Default_Handler, [14] = SysTick_Handler}};
#endif
