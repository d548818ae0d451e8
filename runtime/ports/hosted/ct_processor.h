/* What differs between processors: the system call, and the register that tells threads apart.

     long ct_trap(number, a, b, c, d, e, f)   returns the kernel's result, or minus its error
     uintptr_t ct_thread_pointer(void)        is unique among the running threads

   Any other processor gets them from the C library, as all do with -DCT_LIBC_SYSTEM_CALLS. */
#ifndef CT_PROCESSOR_H
#define CT_PROCESSOR_H

#include "../../include/ct_wire.h"
#include <sys/syscall.h>

#define CT_IN_REGISTER(name, value) register long name __asm__(#name) = (value)

#if defined(__x86_64__) && !defined(__ILP32__) && !defined(CT_LIBC_SYSTEM_CALLS)
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  long rest[3]; /* tcc cannot put an operand in r8 to r10 */
  rest[0] = d, rest[1] = e, rest[2] = f;
  __asm__ __volatile__("movq (%%rcx), %%r10; movq 8(%%rcx), %%r8; movq 16(%%rcx), %%r9; syscall"
                       : "=a"(number), "=c"(d)
                       : "0"(number), "D"(a), "S"(b), "d"(c), "1"((long)rest)
                       : "r8", "r9", "r10", "r11", "memory");
  return number;
}

CT_INLINE uintptr_t ct_thread_pointer(void) {
  uintptr_t pointer;
  __asm__ __volatile__("movq %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

static int ct_has_thread_pointer(void) {
  enum { CT_ARCH_GET_FS = 0x1003 };
  uintptr_t base = 1;
  ct_trap(SYS_arch_prctl, CT_ARCH_GET_FS, (long)&base, 0, 0, 0, 0);
  return base != 0;
}

#elif defined(__i386__) && !defined(CT_LIBC_SYSTEM_CALLS)
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  long rest[2]; /* no register is left for these */
  rest[0] = number, rest[1] = f;
  __asm__ __volatile__("push %%ebp; mov 4(%%eax), %%ebp; mov (%%eax), %%eax; int $0x80; pop %%ebp"
                       : "=a"(number)
                       : "0"((long)rest), "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                       : "memory");
  return number;
}

CT_INLINE uintptr_t ct_thread_pointer(void) {
  uintptr_t pointer;
  __asm__ __volatile__("mov %%gs:0, %0" : "=r"(pointer));
  return pointer;
}

static int ct_has_thread_pointer(void) {
  unsigned short selector;
  __asm__ __volatile__("mov %%gs, %0" : "=r"(selector));
  return selector != 0;
}

#elif defined(__aarch64__) && !defined(CT_LIBC_SYSTEM_CALLS)
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  CT_IN_REGISTER(x8, number);
  CT_IN_REGISTER(x0, a);
  CT_IN_REGISTER(x1, b);
  CT_IN_REGISTER(x2, c);
  CT_IN_REGISTER(x3, d);
  CT_IN_REGISTER(x4, e);
  CT_IN_REGISTER(x5, f);
  __asm__ __volatile__("svc 0"
                       : "+r"(x0)
                       : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                       : "memory");
  return x0;
}

#define ct_thread_pointer() ((uintptr_t)__builtin_thread_pointer())
#define ct_has_thread_pointer() ct_is_set(ct_thread_pointer())

#elif defined(__ARM_EABI__) && !defined(CT_LIBC_SYSTEM_CALLS)
/* The number goes in r7, which may be the frame pointer. */
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  CT_IN_REGISTER(r0, a);
  CT_IN_REGISTER(r1, b);
  CT_IN_REGISTER(r2, c);
  CT_IN_REGISTER(r3, d);
  CT_IN_REGISTER(r4, e);
  CT_IN_REGISTER(r5, f);
  __asm__ __volatile__("mov ip, r7; mov r7, %1; svc 0; mov r7, ip"
                       : "+r"(r0)
                       : "r"(number), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
                       : "ip", "memory");
  return r0;
}

#define ct_thread_pointer() ((uintptr_t)__builtin_thread_pointer())
#define ct_has_thread_pointer() ct_is_set(ct_thread_pointer())

#elif defined(__riscv) && !defined(CT_LIBC_SYSTEM_CALLS)
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  CT_IN_REGISTER(a7, number);
  CT_IN_REGISTER(a0, a);
  CT_IN_REGISTER(a1, b);
  CT_IN_REGISTER(a2, c);
  CT_IN_REGISTER(a3, d);
  CT_IN_REGISTER(a4, e);
  CT_IN_REGISTER(a5, f);
  __asm__ __volatile__("ecall"
                       : "+r"(a0)
                       : "r"(a7), "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5)
                       : "memory");
  return a0;
}

CT_INLINE uintptr_t ct_thread_pointer(void) {
  uintptr_t pointer;
  __asm__ __volatile__("mv %0, tp" : "=r"(pointer));
  return pointer;
}

#define ct_has_thread_pointer() ct_is_set(ct_thread_pointer())

#elif defined(__powerpc__) && !defined(CT_LIBC_SYSTEM_CALLS)
/* An error comes back positive, with a condition bit set. */
static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  CT_IN_REGISTER(r0, number);
  CT_IN_REGISTER(r3, a);
  CT_IN_REGISTER(r4, b);
  CT_IN_REGISTER(r5, c);
  CT_IN_REGISTER(r6, d);
  CT_IN_REGISTER(r7, e);
  CT_IN_REGISTER(r8, f);
  __asm__ __volatile__("sc; bns+ 1f; neg %1, %1; 1:"
                       : "+r"(r0), "+r"(r3), "+r"(r4), "+r"(r5), "+r"(r6), "+r"(r7), "+r"(r8)
                       :
                       : "r9", "r10", "r11", "r12", "cr0", "ctr", "xer", "memory");
  return r3;
}

CT_INLINE uintptr_t ct_thread_pointer(void) {
  uintptr_t pointer;
  __asm__ __volatile__("mr %0, %1" : "=r"(pointer) : "n"(sizeof(long) == 8 ? 13 : 2));
  return pointer;
}

#define ct_has_thread_pointer() ct_is_set(ct_thread_pointer())

#else
#ifndef CT_LIBC_SYSTEM_CALLS
#define CT_LIBC_SYSTEM_CALLS
#endif
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

static long ct_trap(long number, long a, long b, long c, long d, long e, long f) {
  int before = errno;
  long result = syscall(number, a, b, c, d, e, f);
  if (result == -1)
    result = -errno;
  errno = before;
  return result;
}

#define ct_thread_pointer() ((uintptr_t)pthread_self())
#define ct_has_thread_pointer() 1
#endif

/* The compiler takes it that there always is a thread pointer. */
CT_INLINE int ct_is_set(volatile uintptr_t pointer) { return pointer != 0; }

#endif
