/* The system calls that the runtime makes. Each gives minus the error if it fails, and leaves errno
   alone. The forms are those whose arguments are the same on every processor. */
#ifndef CT_KERNEL_H
#define CT_KERNEL_H

#include "ct_processor.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

/* CT_SYSTEM(close, file): the arguments that are left out are 0. */
#define CT_SYSTEM(...) CT_SYSTEM_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CT_SYSTEM_PADDED(name, a, b, c, d, e, f, ...)                                              \
  ct_trap(__NR_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

/* The newest 32-bit processors have only the calls with 64-bit times and offsets. */
#ifdef __NR_clock_gettime
typedef long ct_seconds_t;
#else
typedef int64_t ct_seconds_t;
#define __NR_clock_gettime __NR_clock_gettime64
#define __NR_clock_nanosleep __NR_clock_nanosleep_time64
#define __NR_futex __NR_futex_time64
#define __NR_rt_sigtimedwait __NR_rt_sigtimedwait_time64
#endif
#ifndef __NR_fcntl
#define __NR_fcntl __NR_fcntl64
#define __NR_ftruncate __NR_ftruncate64
#endif

struct ct_time {
  ct_seconds_t seconds, nanoseconds;
};

static pid_t ct_process_id(void) { return (pid_t)CT_SYSTEM(getpid); }
static pid_t ct_thread_id(void) { return (pid_t)CT_SYSTEM(gettid); }

static int ct_open(const char *path, int flags) {
  return (int)CT_SYSTEM(openat, AT_FDCWD, path, flags | O_CLOEXEC | O_NOCTTY | O_LARGEFILE, 0666);
}

static void ct_close(int file) { CT_SYSTEM(close, file); }

/* `call` is __NR_preadv or __NR_pwritev. */
static long ct_transfer_at(long call, int file, const void *bytes, size_t size, uint64_t offset) {
  struct iovec piece;
  piece.iov_base = (void *)bytes;
  piece.iov_len = size;
  return ct_trap(call, file, (long)&piece, 1, (long)offset, (long)(offset >> 32), 0);
}

struct ct_status {
  uint64_t device, inode, size;
  unsigned mode;
};

static int ct_status_at(int file, const char *path, int flags, struct ct_status *status) {
#if defined(CT_LIBC_SYSTEM_CALLS) || !(defined(__NR_fstatat64) || defined(__NR_newfstatat))
  struct statx found; /* needs Linux 4.11, but has one layout everywhere */
  int result = (int)CT_SYSTEM(statx, file, path, flags, STATX_BASIC_STATS, &found);
  if (result)
    return result;
  status->device = (uint64_t)found.stx_dev_major << 32 | found.stx_dev_minor;
  status->inode = found.stx_ino;
  status->size = found.stx_size;
  status->mode = found.stx_mode;
#else
  struct stat found;
#ifdef __NR_fstatat64
  int result = (int)CT_SYSTEM(fstatat64, file, path, &found, flags);
#else
  int result = (int)CT_SYSTEM(newfstatat, file, path, &found, flags);
#endif
  if (result)
    return result;
  status->device = found.st_dev;
  status->inode = found.st_ino;
  status->size = (uint64_t)found.st_size;
  status->mode = found.st_mode;
#endif
  return 0;
}

#define ct_status_of_file(file, status) ct_status_at(file, "", AT_EMPTY_PATH, status)
#define ct_status_of_path(path, status) ct_status_at(AT_FDCWD, path, 0, status)
#define ct_status_of_link(path, status) ct_status_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, status)

#ifndef __NR_renameat
#define __NR_renameat __NR_renameat2
#endif
#define ct_rename(from, to) CT_SYSTEM(renameat, AT_FDCWD, from, AT_FDCWD, to)

/* For reading and writing. Null if it fails. */
static void *ct_map(void *address, size_t size, int flags, int file, uint64_t offset) {
  enum { CT_HIGHEST_ERROR = 4095, CT_MMAP2_UNIT = 4096, CT_ACCESS = PROT_READ | PROT_WRITE };
#if defined(CT_LIBC_SYSTEM_CALLS)
  int before = errno;
  long result = (long)mmap(address, size, CT_ACCESS, flags, file, (off_t)offset);
  errno = before;
#elif defined(__NR_mmap2)
  long result = CT_SYSTEM(mmap2, address, size, CT_ACCESS, flags, file, offset / CT_MMAP2_UNIT);
#else
  long result = CT_SYSTEM(mmap, address, size, CT_ACCESS, flags, file, offset);
#endif
  return result < 0 && result >= -CT_HIGHEST_ERROR ? 0 : (void *)result;
}

/* The heap is the program's, so all our memory comes from here. */
static void *ct_map_zeros(size_t size) {
  return ct_map(0, size, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

enum { CT_WORD_BITS = 8 * sizeof(long), CT_SIGNAL_WORDS = _NSIG / CT_WORD_BITS };

struct ct_signals {
  volatile unsigned long words[CT_SIGNAL_WORDS];
};

static void ct_fill_signals(struct ct_signals *set, unsigned long word) {
  unsigned index;
  for (index = 0; index != CT_SIGNAL_WORDS; ++index)
    set->words[index] = word;
}

static void ct_flip_signal(struct ct_signals *set, unsigned number) {
  set->words[(number - 1) / CT_WORD_BITS] ^= 1UL << (number - 1) % CT_WORD_BITS;
}

/* All but the C library's own two: a setuid in another thread waits for one of those. */
static void ct_block_signals(struct ct_signals *before) {
  struct ct_signals all;
  ct_fill_signals(&all, ~0UL);
  ct_flip_signal(&all, __SIGRTMIN);
  ct_flip_signal(&all, __SIGRTMIN + 1);
  CT_SYSTEM(rt_sigprocmask, SIG_BLOCK, &all, before, sizeof all);
}

static void ct_restore_signals(const struct ct_signals *before) {
  CT_SYSTEM(rt_sigprocmask, SIG_SETMASK, before, 0, sizeof *before);
}

#endif
