/* Where an enabled probe leads on x86-64. The compiler sees no call in a patched probe, which is
   why a disabled one costs nothing more; so this keeps every register, the vectors too. */
#include "ct_process.h"

#if defined(__x86_64__) && !defined(__TINYC__)
#include <cpuid.h>

#define CT_FROM_ASSEMBLY __attribute__((used, visibility("hidden")))

CT_FROM_ASSEMBLY unsigned char ct_has_xsave;

/* Such probes cost several times more, so that is measured anew, which a new block does. */
static CT_NOINLINE void ct_notice_patched_probes(void) {
  struct ct_thread *thread;
  if (!ct_enter())
    return;
  thread = ct_self();
  if (!ct_process->has_patched_probes && !(thread && thread->busy)) {
    ct_process->has_patched_probes = 1;
    ct_zero(&ct_process->cost, sizeof ct_process->cost);
    if (thread)
      ct_close_block(thread);
  }
  ct_leave();
}

CT_FROM_ASSEMBLY void ct_send_patched(unsigned long tag) {
  if (CT_UNLIKELY(!ct_process || !ct_process->has_patched_probes))
    ct_notice_patched_probes();
  ((tag & CT_TAG_CLASS_MASK) == CT_TAG_FUNCTION_ENTER ? ct_function_enter
                                                      : ct_function_exit)(tag & CT_TAG_SITE_MASK);
}

/* The probe has stepped over the red zone and pushed its tag. 2688 bytes hold the state up to
   AVX-512, which the mask 0xe6 selects; xrstor wants the header at 512 cleared. */
__asm__(".pushsection .text\n"
        ".globl ct_patched_probe\n"
        ".type ct_patched_probe, @function\n"
        "ct_patched_probe:\n"
        "  endbr64\n"
        "  .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx\n"
        "  push %\\name\n"
        "  .endr\n"
        "  mov %rsp, %rbx\n"
        "  mov 88(%rbx), %rdi\n"
        "  sub $2688, %rsp\n"
        "  and $-64, %rsp\n"
        "  cmpb $0, ct_has_xsave(%rip)\n"
        "  je 1f\n"
        "  xor %edx, %edx\n"
        "  .irp offset, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "  mov %rdx, \\offset(%rsp)\n"
        "  .endr\n"
        "  mov $0xe6, %eax\n"
        "  xsave64 (%rsp)\n"
        "  call ct_send_patched\n"
        "  xor %edx, %edx\n"
        "  mov $0xe6, %eax\n"
        "  xrstor64 (%rsp)\n"
        "  jmp 2f\n"
        "1:fxsave64 (%rsp)\n"
        "  call ct_send_patched\n"
        "  fxrstor64 (%rsp)\n"
        "2:mov %rbx, %rsp\n"
        "  .irp name, rbx, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax\n"
        "  pop %\\name\n"
        "  .endr\n"
        "  ret $136\n"
        ".size ct_patched_probe, . - ct_patched_probe\n"
        ".popsection");

CT_INLINE void ct_send_as_if_patched(unsigned long tag) {
  __asm__ __volatile__(
      "lea -128(%%rsp), %%rsp\n\tpush %q0\n\tcall *ct_patched_probe@GOTPCREL(%%rip)"
      :
      : "r"(tag)
      : "cc", "memory");
}

static void ct_prepare_patched_probes(void) {
  unsigned unused, features;
  __cpuid(1, unused, unused, features, unused);
  ct_has_xsave = !!(features & bit_OSXSAVE);
}
#else
#define ct_send_as_if_patched(tag) ((void)0)
#define ct_prepare_patched_probes() ((void)0)
#endif
