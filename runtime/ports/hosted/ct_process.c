/* Finding the process's state, its lock, and starting afresh in a forked child. */
#include "ct_process.h"

int ct_heap_is_whole(void) __attribute((weak));

/* With the lock held. */
static void ct_begin_run(int is_child) {
  uint64_t now = ct_nanoseconds();
  ct_process->id = getpid();
  *ct_process->unforked = 1;
  ct_process->begin.run = (uint32_t)(now ^ now >> 32) ^ (uint32_t)ct_process->id << 12;
  ct_process->begin.dump = 0;
  ct_process->caveat_offset = 0;
  ct_open_file(&ct_process->file, is_child);
  ct_begin_dump(&ct_capture, 0, 0);
}

/* The child has one thread, and the lock may be held by one that is gone. */
static void ct_begin_child(void) {
  struct ct_thread *thread;
  struct ct_module *module;
  int held = ct_process->depth && pthread_equal(ct_process->holder, pthread_self());
  *ct_process->unforked = 1;
  if (!held) {
    pthread_mutex_init(&ct_process->lock, 0);
    ct_process->holder = 0;
    ct_process->depth = 0;
  }
  ct_enter();
  for (thread = ct_process->threads; thread; thread = thread->next) {
    thread->limit = 0;
    thread->stream = 0;
  }
  ct_process->threads = 0;
  ct_process->order = ct_process->unwritten = 0;
  ct_process->finished_by = 0;
  /* It frees blocks that only its parent's capture shows being made. */
  ct_process->begin.flags &= ~(uint32_t)CT_RUN_WHOLE_HEAP;
  if (ct_is_our_descriptor(&ct_process->file))
    close(ct_process->file.descriptor);
  ct_begin_run(1);
  for (module = ct_process->modules; module; module = module->next)
    ct_separate_from_parent(module);
  ct_leave();
}

static void ct_after_fork(void) {
  if (ct_process->id != getpid())
    ct_begin_child();
}

/* Takes the lock, and keeps what follows from being seen in errno or by a signal handler. */
static int ct_enter(void) {
  int cause = errno, cancel_state;
  sigset_t all, before;
  if (!ct_attach())
    return 0;
  if (!*ct_process->unforked)
    ct_begin_child();
  if (pthread_equal(ct_process->holder, pthread_self())) {
    ++ct_process->depth;
    return 1;
  }
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  pthread_mutex_lock(&ct_process->lock);
  ct_process->holder = pthread_self();
  ct_process->depth = 1;
  ct_process->holder_signals = before;
  ct_process->holder_errno = cause;
  ct_process->holder_cancel_state = cancel_state;
  return 1;
}

static void ct_leave(void) {
  sigset_t before;
  int cause = ct_process->holder_errno, cancel_state = ct_process->holder_cancel_state;
  if (--ct_process->depth)
    return;
  ct_flush_output();
  before = ct_process->holder_signals;
  ct_process->holder = 0;
  pthread_mutex_unlock(&ct_process->lock);
  pthread_setcancelstate(cancel_state, 0);
  pthread_sigmask(SIG_SETMASK, &before, 0);
  errno = cause;
}

/* The state is a mapping with a name. A symbol would not do: a program exports none, and a library
   opened with RTLD_LOCAL shows none to the next. */
static struct ct_process *ct_find_process(void) {
  char chunk[1024], line[160];
  size_t length = 0;
  ssize_t size, index;
  struct ct_process *found = 0;
  int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (maps < 0)
    return 0;
  while (!found && (size = read(maps, chunk, sizeof chunk)) > 0) {
    for (index = 0; index != size && !found; ++index) {
      if (length != sizeof line - 1)
        line[length++] = chunk[index];
      if (chunk[index] != '\n')
        continue;
      line[length] = 0;
      length = 0;
      if (strstr(line, " /memfd:" CT_PROCESS_NAME " "))
        found = (struct ct_process *)strtoul(line, 0, 16);
    }
  }
  close(maps);
  return found;
}

static struct ct_process *ct_make_process(void) {
  struct ct_process *process = (struct ct_process *)MAP_FAILED;
  int file = (int)syscall(SYS_memfd_create, CT_PROCESS_NAME, MFD_CLOEXEC);
  char *unforked = (char *)ct_map_zeros(1);
  if (file >= 0 && ftruncate(file, sizeof *process))
    ct_swallow_signal();
  else if (file >= 0 && unforked)
    process =
        (struct ct_process *)mmap(0, sizeof *process, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (file >= 0)
    close(file);
  if (process == MAP_FAILED)
    process = (struct ct_process *)ct_map_zeros(sizeof *process);
  if (!process || !unforked)
    return 0;
  madvise(unforked, 1, MADV_WIPEONFORK);
  process->unforked = unforked;
  pthread_mutex_init(&process->lock, 0);
  return process;
}

static void ct_start_process(void) {
  /* Asking may allocate, and those events are dropped as long as ct_process is null. */
  int sees_whole_heap = ct_heap_is_whole && ct_heap_is_whole();
  const char *depth = getenv("CT_BACKTRACE");
  uint64_t rate;
  if (!(ct_process = ct_make_process()))
    return;
  *ct_process->unforked = 1;
  ct_enter();
  rate = ct_choose_clock();
  ct_process->start = ct_now();
  ct_process->begin.hz_low = (uint32_t)rate;
  ct_process->begin.hz_high = (uint32_t)(rate >> 32);
  ct_process->begin.flags = CT_RUN_TIMED | (sees_whole_heap ? CT_RUN_WHOLE_HEAP : 0);
  ct_begin_run(0);
  if (depth)
    ct_backtrace_depth((unsigned)strtoul(depth, 0, 10));
  ct_leave();
}

/* The first call comes from this module's constructor at the latest, so from one thread. */
static int ct_attach(void) {
  static int tried;
  sigset_t all, before;
  int cause;
  if (ct_process || tried || !environ)
    return ct_process != 0;
  tried = 1;
  cause = errno;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  ct_has_key = !pthread_key_create(&ct_thread_key, ct_thread_ends);
  if (!(ct_process = ct_find_process()))
    ct_start_process();
  pthread_sigmask(SIG_SETMASK, &before, 0);
  errno = cause;
  return ct_process != 0;
}
