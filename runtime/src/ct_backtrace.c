/* Sends backtraces as events. The stack is walked by frame pointers or, in GCC's Thumb code, which
   has no usable chain, and wherever CT_UNWIND_TABLES is set, by ARM's unwind tables. */
#include "../include/ct_backtrace.h"
#include "../include/ct_hooks.h"
#include "ct_config.h"

#ifdef CT_BACKTRACES
#if defined(CT_PORT_WALKER)
#include CT_PORT_WALKER
#elif defined(CT_UNWIND_TABLES) || (defined(__thumb__) && !defined(__clang__))
#include "ct_backtrace_exidx.h"
#else
#include "ct_backtrace_frames.h"
#endif

#ifdef CT_PORT_BACKTRACE_DEPTH
#define ct_wanted_depth() CT_PORT_BACKTRACE_DEPTH
#define ct_set_depth(depth) (CT_PORT_BACKTRACE_DEPTH = (depth))
#define ct_is_in_stack(sp) 1
#else
/* Under the lock, since an MPU may keep it from the caller. */
static unsigned ct_depth;

static unsigned ct_wanted_depth(void) {
  ct_lock_t lock = ct_port_lock();
  unsigned depth = ct_depth;
  ct_port_unlock(lock);
  return depth <= CT_BACKTRACE_MAX ? depth : 0; /* any number, before start-up has cleared it */
}

static void ct_set_depth(unsigned depth) {
  ct_lock_t lock = ct_port_lock();
  ct_depth = depth;
  ct_port_unlock(lock);
}

#define ct_is_in_stack(sp) ((sp) <= ct_stack_end(sp))
#endif

/* The most frames between ct_backtrace and the function that sends an event. */
enum { CT_OWN_FRAMES = 3 };

static void ct_send_frames(_ct_tag_t tag, const uintptr_t *frames, unsigned count) {
  _ct_tag_t data[CT_BACKTRACE_MAX];
  unsigned index;
  for (index = 0; index != count && index != CT_BACKTRACE_MAX; ++index)
    data[index] = ((const volatile uintptr_t *)frames)[index]; /* not to become a memcpy */
  ct_event(tag | index, data, index);
}

void ct_backtrace_depth(unsigned depth) {
  ct_set_depth(depth < CT_BACKTRACE_MAX ? depth : CT_BACKTRACE_MAX);
}

void ct_send_backtrace(const void *from, unsigned wrappers) {
  uintptr_t frames[CT_OWN_FRAMES + CT_BACKTRACE_MAX];
  unsigned wanted = ct_wanted_depth(), count, first = 0;
  if (!wanted)
    return;
  wanted = wanted + wrappers < CT_BACKTRACE_MAX ? wanted + wrappers : CT_BACKTRACE_MAX;
  count = ct_backtrace(frames, CT_OWN_FRAMES + wanted);
  /* If `from` is not found the walk went astray, and an empty backtrace is the true one. */
  while (first != count && (frames[first] ^ (uintptr_t)from) > 1)
    ++first;
  ct_send_frames(CT_TAG_BACKTRACE, frames + first, count - first < wanted ? count - first : wanted);
}

void ct_fault(const struct ct_registers *at) {
  uintptr_t frames[CT_BACKTRACE_MAX];
  frames[0] = at->pc;
  if (CT_BACKTRACE_MAX < 2 || ct_is_in_stack(at->sp)) {
    ct_send_frames(CT_TAG_FAULT, frames, 1 + ct_walk(at, frames + 1, CT_BACKTRACE_MAX - 1));
  } else {
    frames[1] = at->sp;
    ct_send_frames(CT_TAG_FAULT | CT_FAULT_NO_STACK, frames, 2);
  }
}
#endif
