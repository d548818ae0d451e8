/* This module's own part in the run, from its loading to its unloading or the program's end. */
#include "ct_process.h"

#define CT_OF_MODULE __attribute((weak, visibility("hidden")))
extern const struct ct_unit __start_ct_units[] CT_OF_MODULE, __stop_ct_units[] CT_OF_MODULE;
extern char __start_ct_counters[] CT_OF_MODULE;

/* Coming last in the link, this makes the counters start and end on a page boundary. */
static char ct_counters_end __attribute((section("ct_counters"), aligned(4096)));

static struct ct_module *ct_this_module;

/* Where counters or events are not in a file, they are written when a signal ends the program.
   Only signals that the program has left alone are caught, and they then end it as they would. */
static const int ct_fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                       SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
                                       SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

static void ct_on_fatal_signal(int number) {
  struct sigaction current;
  char message[64], *end = message + sizeof message;
  /* A handler of the program's may be passing the signal on to what it found installed. */
  if (ct_libc.sigaction(number, 0, &current) || current.sa_handler != ct_on_fatal_signal)
    return;
  ct_append_number(ct_append(message, end, "the program died of signal "), end, (unsigned)number);
  ct_enter();
  ct_output_frame(CT_FRAME_WARNING, 0, 0, message);
  ct_finish();
  if (ct_process->file.ring)
    ct_shared_close(ct_process->file.ring);
  ct_leave();
  current.sa_handler = SIG_DFL;
  ct_libc.sigaction(number, &current, 0);
  CT_SYSTEM(tgkill, ct_process_id(), ct_thread_id(), number);
}

static void ct_replace_handlers(void (*old)(int), void (*handler)(int)) {
  struct sigaction action;
  size_t index;
  for (index = 0; index != sizeof ct_fatal_signals / sizeof *ct_fatal_signals; ++index) {
    if (ct_libc.sigaction(ct_fatal_signals[index], 0, &action) || action.sa_handler != old)
      continue;
    action.sa_handler = handler;
    action.sa_flags = handler == SIG_DFL ? 0 : SA_ONSTACK;
    ct_libc.sigaction(ct_fatal_signals[index], &action, 0);
  }
}

static int ct_needs_handlers(const struct ct_module *module) {
  const struct ct_unit *unit;
  if (ct_process->file.kind != CT_FILE)
    return ct_process->file.kind != CT_NOWHERE;
  for (unit = module->units; unit != module->units_end; ++unit)
    if (unit->size && !ct_is_mapped(module, unit))
      return 1;
  return 0;
}

static void ct_set_path(struct ct_module *module, const char *name) {
  char link[48], *end = link + sizeof link, *path_end = module->path + sizeof module->path;
  int file = module->is_program ? -1 : ct_open(name, O_PATH);
  if (module->is_program)
    ct_append(link, end, "/proc/self/exe");
  else
    ct_append_number(ct_append(link, end, "/proc/self/fd/"), end, (unsigned)file);
  if (CT_SYSTEM(readlinkat, AT_FDCWD, link, module->path, sizeof module->path - 1) <= 0 && *name)
    ct_make_absolute(module->path, path_end, name);
  if (file >= 0)
    ct_close(file);
}

/* For dl_iterate_phdr, which gives the program first. */
static int ct_describe_if_ours(struct dl_phdr_info *info, size_t size, void *context) {
  struct ct_module *module = (struct ct_module *)context;
  const ElfW(Phdr) * segment;
  (void)size;
  for (segment = info->dlpi_phdr; segment != info->dlpi_phdr + info->dlpi_phnum; ++segment) {
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)&ct_this_module - info->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
      module->bias = info->dlpi_addr;
      ct_set_path(module, info->dlpi_name);
      return 1;
    }
  }
  module->is_program = 0;
  return 0;
}

#ifdef CT_UNIT_TABLE
extern const struct ct_unit *const ct_unit_table[] CT_OF_MODULE;

/* With room behind it for a copy of the units. */
static size_t ct_module_size(void) {
  size_t count = 0;
  while (ct_unit_table && ct_unit_table[count])
    ++count;
  return sizeof(struct ct_module) + count * sizeof(struct ct_unit);
}

static void ct_find_units(struct ct_module *module) {
  const struct ct_unit *const *entry;
  struct ct_unit *copy = (struct ct_unit *)(module + 1);
  module->units = copy;
  for (entry = ct_unit_table; entry && *entry; ++entry)
    ct_copy(copy++, *entry, sizeof *copy);
  module->units_end = copy;
}
#else
static size_t ct_module_size(void) { return sizeof(struct ct_module); }

static void ct_find_units(struct ct_module *module) {
  module->units = __start_ct_units;
  module->units_end = __stop_ct_units;
}
#endif

static struct ct_module *ct_describe_module(void) {
  struct ct_module *module = (struct ct_module *)ct_map_zeros(ct_module_size());
  uintptr_t page_mask = ct_page_size() - 1;
  if (!module)
    return 0;
  module->is_program = 1;
  module->thread_ends = ct_thread_ends;
  if (ct_libc.iterate_phdr) {
    ct_libc.iterate_phdr(ct_describe_if_ours, module);
  } else { /* a static program */
    module->bias = ct_first_module() ? ct_first_module()->l_addr : 0;
    ct_set_path(module, "");
  }
  ct_find_units(module);
  module->counters = ((uintptr_t)__start_ct_counters + page_mask) & ~page_mask;
  module->counters_end = (uintptr_t)&ct_counters_end & ~page_mask;
  if (!module->counters || module->counters > module->counters_end)
    module->counters = module->counters_end;
#ifdef __TINYC__ /* it makes a named section read-only */
  CT_SYSTEM(mprotect, module->counters, module->counters_end - module->counters,
            PROT_READ | PROT_WRITE);
#endif
  return module;
}

static void ct_retire(void *unused) {
  struct ct_module *module = ct_this_module, **link;
  (void)unused;
  if (ct_has_waited)
    ct_event(CT_TAG_STILL_RUNNING, 0, 0);
  ct_enter();
  if (ct_process->modules == module && !module->next) {
    ct_finish();
  } else {
    ct_begin_dump(&ct_capture, ct_process->test, 0);
    ct_dump_modules(&ct_capture, module, module->next);
  }
  for (link = &ct_process->modules; *link != module;)
    link = &(*link)->next;
  *link = module->next;
  ct_flush_output();
  if (!ct_process->modules && ct_process->file.ring)
    ct_shared_close(ct_process->file.ring);
  ct_replace_handlers(ct_on_fatal_signal, SIG_DFL);
  ct_leave();
  CT_SYSTEM(munmap, module, ct_module_size());
}

/* 101 is the first priority that a program may use: first in, and last out. */
#ifdef __TINYC__
#define CT_OUTERMOST
#else
#define CT_OUTERMOST (101)
#endif

__attribute((constructor CT_OUTERMOST)) static void ct_on_load(void) {
  ct_is_loaded = 1;
  if (ct_attach() && (ct_this_module = ct_describe_module())) {
    ct_settle_clock();
    ct_libc.register_atfork(0, 0, ct_after_fork, &ct_this_module);
    ct_prepare_patched_probes();
    ct_enter();
    ct_process->finished_by = 0;
    ct_announce(ct_this_module);
    ct_this_module->next = ct_process->modules;
    ct_process->modules = ct_this_module;
    ct_switch_from_environment(ct_this_module);
    if (ct_needs_handlers(ct_this_module))
      ct_replace_handlers(SIG_DFL, ct_on_fatal_signal);
    ct_leave();
  }
}

/* The destructors of libraries come after the program's and may call into it. What is registered
   with atexit now runs after them all. */
__attribute((destructor CT_OUTERMOST)) static void ct_on_unload(void) {
  if (!ct_this_module || (ct_this_module->is_program && !ct_libc.cxa_atexit(ct_retire, 0, 0)))
    return;
  ct_retire(0);
  ct_enter();
  ct_is_unloaded = 1;
  ct_give_up_key();
  ct_leave();
  if (ct_libc.cxa_finalize)
    ct_libc.cxa_finalize(&ct_this_module); /* takes the fork handler out */
}
