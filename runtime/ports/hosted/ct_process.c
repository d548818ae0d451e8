/* Finding the process's state, and starting afresh in a forked child. */
#include "ct_process.h"

int ct_heap_is_whole(void) __attribute((weak));

/* With the lock held. */
static void ct_begin_run(int is_child) {
  uint64_t now = ct_nanoseconds();
  ct_process->id = ct_process_id();
  *ct_process->unforked = 1;
  ct_process->begin.run = (uint32_t)(now ^ now >> 32) ^ (uint32_t)ct_process->id << 12;
  ct_process->begin.dump = 0;
  ct_process->caveat_offset = 0;
  ct_open_file(&ct_process->file, is_child);
  ct_begin_dump(&ct_capture, 0, 0);
  if (ct_process->file.kind == CT_FILE)
    ct_output_frame(CT_FRAME_PROCESS, &ct_process->file.writer, sizeof ct_process->file.writer, 0);
}

/* The child has one thread, and the lock may be held by one that is gone. */
static void ct_begin_child(void) {
  struct ct_thread *thread;
  struct ct_module *module;
  int held = ct_process->depth && ct_process->holder == ct_thread_pointer();
  *ct_process->unforked = 1;
  if (!held) {
    ct_process->lock = CT_UNLOCKED;
    ct_process->holder = 0;
    ct_process->depth = 0;
  }
  ct_enter();
  for (thread = ct_process->threads; thread; thread = thread->next) {
    thread->limit = 0;
    thread->stream = 0;
  }
  ct_process->threads = 0;
  ct_zero((void *)ct_process->buckets, sizeof ct_process->buckets);
  ct_process->order = ct_process->unwritten = 0;
  ct_process->finished_by = 0;
  /* It frees blocks that only its parent's capture shows being made. */
  if (ct_process->begin.flags & CT_RUN_WHOLE_HEAP)
    ct_process->begin.flags ^= CT_RUN_WHOLE_HEAP | CT_RUN_INHERITS_HEAP;
  if (ct_is_our_descriptor(&ct_process->file))
    ct_close(ct_process->file.descriptor);
  ct_begin_run(1);
  for (module = ct_process->modules; module; module = module->next)
    ct_separate_from_parent(module);
  ct_leave();
}

static void ct_after_fork(void) {
  if (ct_process->id != ct_process_id())
    ct_begin_child();
}

/* The state is a mapping with a name. A symbol would not do: a program exports none, and a library
   opened with RTLD_LOCAL shows none to the next. */
static struct ct_process *ct_find_process(void) {
  char chunk[1024], line[160];
  size_t length = 0;
  long size, index;
  struct ct_process *found = 0;
  int maps = ct_open("/proc/self/maps", O_RDONLY);
  if (maps < 0)
    return 0;
  while (!found && (size = CT_SYSTEM(read, maps, chunk, sizeof chunk)) > 0) {
    for (index = 0; index != size && !found; ++index) {
      if (length != sizeof line - 1)
        line[length++] = chunk[index];
      if (chunk[index] != '\n')
        continue;
      line[length] = 0;
      length = 0;
      if (ct_contains(line, " /memfd:" CT_PROCESS_NAME " "))
        found = (struct ct_process *)ct_parse_number(line, 16);
    }
  }
  ct_close(maps);
  return found;
}

static struct ct_process *ct_make_process(void) {
  struct ct_process *process = 0;
  int file = (int)CT_SYSTEM(memfd_create, CT_PROCESS_NAME, MFD_CLOEXEC);
  char *unforked = (char *)ct_map_zeros(1);
  if (file >= 0) {
    long failure = CT_SYSTEM(ftruncate, file, sizeof *process);
    if (failure)
      ct_swallow_signal(failure);
    else if (unforked)
      process = (struct ct_process *)ct_map(0, sizeof *process, MAP_PRIVATE, file, 0);
    ct_close(file);
  }
  if (!process)
    process = (struct ct_process *)ct_map_zeros(sizeof *process);
  if (!process || !unforked)
    return 0;
  CT_SYSTEM(madvise, unforked, 1, MADV_WIPEONFORK);
  process->unforked = unforked;
  process->id_offset = ct_find_id_offset();
  return process;
}

static void ct_start_process(void) {
  int sees_whole_heap = ct_heap_is_whole && ct_heap_is_whole();
  const char *depth = ct_setting("CT_BACKTRACE=");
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
  ct_take_test_from_environment();
  ct_begin_run(0);
  if (depth)
    ct_backtrace_depth((unsigned)ct_parse_number(depth, 10));
  ct_leave();
}

/* The first call comes from this module's constructor at the latest, so from one thread. */
static int ct_attach(void) {
  static int tried;
  struct ct_signals before;
  if (ct_process || tried || !(ct_is_loaded || (ct_environment() && ct_has_thread_pointer())))
    return ct_process != 0;
  tried = 1;
  ct_block_signals(&before);
  ct_find_libc();
  if (!(ct_process = ct_find_process()))
    ct_start_process();
  ct_restore_signals(&before);
  return ct_process != 0;
}
