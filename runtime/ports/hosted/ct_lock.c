/* The process's lock. It is no pthread mutex: a sanitizer would take that for the program's own
   synchronisation, and overlook its races. */
#include "ct_process.h"

enum { CT_UNLOCKED, CT_LOCKED, CT_AWAITED };
enum { CT_FUTEX_WAIT = 128, CT_FUTEX_WAKE = 129, CT_CANCEL_DISABLE = 1 };

static void ct_acquire(volatile int *lock) {
  if (ct_exchange(lock, CT_LOCKED) != CT_UNLOCKED)
    while (ct_exchange(lock, CT_AWAITED) != CT_UNLOCKED)
      CT_SYSTEM(futex, lock, CT_FUTEX_WAIT, CT_AWAITED);
}

static void ct_give_back(volatile int *lock) {
  if (ct_exchange(lock, CT_UNLOCKED) == CT_AWAITED)
    CT_SYSTEM(futex, lock, CT_FUTEX_WAKE, 1);
}

/* Takes the lock. Until it is left, no signal handler runs and the thread is not cancelled. */
static int ct_enter(void) {
  struct ct_signals before;
  int cancel_state = 0;
  if (!ct_attach())
    return 0;
  if (!*ct_process->unforked)
    ct_begin_child();
  if (ct_process->holder == ct_thread_pointer()) {
    ++ct_process->depth;
    return 1;
  }
  ct_block_signals(&before);
  if (ct_libc.setcancelstate)
    ct_libc.setcancelstate(CT_CANCEL_DISABLE, &cancel_state);
  ct_acquire(&ct_process->lock);
  ct_process->holder = ct_thread_pointer();
  ct_process->depth = 1;
  ct_copy(&ct_process->holder_signals, &before, sizeof before);
  ct_process->holder_cancel_state = cancel_state;
  return 1;
}

static void ct_leave(void) {
  struct ct_signals before;
  int cancel_state = ct_process->holder_cancel_state;
  if (--ct_process->depth)
    return;
  ct_flush_output();
  ct_copy(&before, &ct_process->holder_signals, sizeof before);
  ct_process->holder = 0;
  ct_give_back(&ct_process->lock);
  if (ct_libc.setcancelstate)
    ct_libc.setcancelstate(cancel_state, &cancel_state);
  ct_restore_signals(&before);
}

/* What the program itself does under the lock, in a hook or a sink, ThreadSanitizer must know to be
   in order. */
void __tsan_acquire(void *) __attribute((weak));
void __tsan_release(void *) __attribute((weak));

static int ct_enter_for_program(void) {
  if (!ct_enter())
    return 0;
  if (__tsan_acquire)
    __tsan_acquire(ct_process);
  return 1;
}

static void ct_leave_for_program(void) {
  if (__tsan_release)
    __tsan_release(ct_process);
  ct_leave();
}
