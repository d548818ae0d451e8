/* Switches the probes of --calls=switchable in every module of the process. */
#include "../../include/ct_switch.h"
#include "../../src/ct_switch_record.h"
#include "ct_process.h"

static int ct_read_at(int file, void *bytes, size_t size, uint64_t offset) {
  return ct_transfer_at(__NR_preadv, file, bytes, size, offset) == (long)size;
}

static int ct_read_section_header(int file, const ElfW(Ehdr) * elf, unsigned index,
                                  ElfW(Shdr) * header) {
  return ct_read_at(file, header, sizeof *header, elf->e_shoff + index * sizeof *header);
}

/* The section is looked up in the module's file: GNU ld keeps all that a __start_ symbol covers,
   and so would keep every dead function that has a probe. */
static void ct_find_switches(struct ct_module *module) {
  static const char wanted[] = "ct_switches";
  char name[sizeof wanted];
  ElfW(Ehdr) elf;
  ElfW(Shdr) names, section;
  unsigned index;
  int file = ct_open(module->is_program ? "/proc/self/exe" : module->path, O_RDONLY);
  if (file < 0)
    return;
  if (ct_read_at(file, &elf, sizeof elf, 0) &&
      ct_read_section_header(file, &elf, elf.e_shstrndx, &names)) {
    for (index = 0; index != elf.e_shnum; ++index) {
      if (ct_read_section_header(file, &elf, index, &section) &&
          ct_read_at(file, name, sizeof name, names.sh_offset + section.sh_name) &&
          ct_equal(name, wanted)) {
        module->switches = (const struct ct_switch_record *)(module->bias + section.sh_addr);
        module->switch_count = section.sh_size / sizeof *module->switches;
      }
    }
  }
  ct_close(file);
}

/* x86-64: one byte turns the no-op into a test and a jump, so a running thread sees either whole.
   The page stays executable throughout. Returns 0, or minus the error. */
static int ct_patch(volatile unsigned char *nop, int on) {
  size_t page_size = ct_page_size();
  void *page = (void *)((uintptr_t)(nop + 1) & ~(page_size - 1));
  unsigned char wanted = on ? 0xa9 : 0x0f;
  long failure;
  if (nop[1] == wanted)
    return 0;
  if ((failure = CT_SYSTEM(mprotect, page, page_size, PROT_READ | PROT_WRITE | PROT_EXEC)))
    return (int)failure;
  nop[1] = wanted;
  CT_SYSTEM(mprotect, page, page_size, PROT_READ | PROT_EXEC);
  return 0;
}

/* With the lock held. Returns how many probes matched, or minus the error. */
static int ct_switch_module(struct ct_module *module, const char *patterns, int on) {
  size_t index;
  int matched = 0, failure;
  if (!module->switches)
    ct_find_switches(module);
  for (index = 0; index != module->switch_count; ++index) {
    const struct ct_switch_record *record = &module->switches[index];
    volatile unsigned char *place = (volatile unsigned char *)ct_switch_target(&record->place);
    if (!ct_switch_chosen(record, patterns))
      continue;
    if (!record->call)
      *place = (unsigned char)on;
    else if ((failure = ct_patch(place, on)))
      return failure;
    ++matched;
  }
  return matched;
}

static int ct_switch_all(const char *patterns, int on) {
  struct ct_module *module;
  int total = 0;
  if (!ct_enter())
    return -1;
  for (module = ct_process->modules; module && total >= 0; module = module->next) {
    int matched = ct_switch_module(module, patterns, on);
    total = matched < 0 ? -1 : total + matched;
  }
  ct_leave();
  return total;
}

int ct_calls_enable(const char *patterns) { return ct_switch_all(patterns, 1); }
int ct_calls_disable(const char *patterns) { return ct_switch_all(patterns, 0); }

static void ct_switch_from_environment(struct ct_module *module) {
  const char *patterns = ct_setting("CT_CALLS=");
  int matched = patterns ? ct_switch_module(module, patterns, 1) : 0;
  if (matched < 0)
    ct_complain("cannot enable the probes of", module->path, matched, "");
}
