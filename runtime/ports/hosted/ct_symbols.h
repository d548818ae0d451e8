/* Finds a function in the modules that are loaded. Unlike dlsym, this does not allocate, leaves
   dlerror alone, and cannot be replaced by the program. Call it only while no module can be
   unloaded: from a constructor, or for what the C library defines. */
#ifndef CT_SYMBOLS_H
#define CT_SYMBOLS_H

#ifdef __TINYC__
#define __int128_t long double /* only in a part of <link.h> that is not used here */
#endif

#include "ct_strings.h"
#include <link.h>

/* The program comes first. A static one may have no list. */
#define ct_first_module() ((const struct link_map *)_r_debug.r_map)

static inline uintptr_t ct_distance(uintptr_t one, uintptr_t other) {
  return one < other ? other - one : one - other;
}

/* The loader has added the bias to these addresses, unless the dynamic section is read-only. */
static inline const void *ct_dynamic_table(const struct link_map *module, long tag) {
  uintptr_t bias = module->l_addr, near = (uintptr_t)module->l_ld;
  const ElfW(Dyn) * entry;
  for (entry = module->l_ld; entry && entry->d_tag != DT_NULL; ++entry) {
    uintptr_t address = entry->d_un.d_ptr;
    if (entry->d_tag != tag)
      continue;
    if ((address < bias || address > near) &&
        ct_distance(address + bias, near) < ct_distance(address, near))
      address += bias;
    return (const void *)address;
  }
  return 0;
}

/* Null unless symbol `index` is the default version of `name`, and is defined. */
static inline void *ct_definition(const struct link_map *module, size_t index, const char *name) {
  enum { CT_OLD_VERSION = 0x8000 };
  const ElfW(Sym) *symbol = (const ElfW(Sym) *)ct_dynamic_table(module, DT_SYMTAB) + index;
  const ElfW(Half) *versions = (const ElfW(Half) *)ct_dynamic_table(module, DT_VERSYM);
  void *address = (void *)(module->l_addr + symbol->st_value);
  if (symbol->st_shndx == SHN_UNDEF || (versions && versions[index] & CT_OLD_VERSION) ||
      !ct_equal((const char *)ct_dynamic_table(module, DT_STRTAB) + symbol->st_name, name))
    return 0;
  return ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ((void *(*)(void))address)() : address;
}

static inline void *ct_search_gnu_hash(const struct link_map *module, const uint32_t *table,
                                       const char *name) {
  enum { CT_BUCKET_COUNT, CT_FIRST_HASHED, CT_FILTER_WORDS, CT_FILTER = 4 };
  const uint32_t *buckets = table + CT_FILTER + table[CT_FILTER_WORDS] * (sizeof(void *) / 4);
  const uint32_t *chains = buckets + table[CT_BUCKET_COUNT];
  uint32_t hash = 5381, index;
  const char *at;
  for (at = name; *at; ++at)
    hash = hash * 33 + (unsigned char)*at;
  for (index = table[CT_BUCKET_COUNT] ? buckets[hash % table[CT_BUCKET_COUNT]] : 0; index;) {
    void *found = ct_definition(module, index, name);
    if (found)
      return found;
    index = chains[index - table[CT_FIRST_HASHED]] & 1 ? 0 : index + 1;
  }
  return 0;
}

static inline void *ct_find_in_module(const struct link_map *module, const char *name) {
  const uint32_t *gnu_table = (const uint32_t *)ct_dynamic_table(module, DT_GNU_HASH);
  const Elf_Symndx *old_table = (const Elf_Symndx *)ct_dynamic_table(module, DT_HASH);
  size_t index = old_table ? old_table[1] : 0; /* the number of symbols */
  void *found = 0;
  if (gnu_table)
    return ct_search_gnu_hash(module, gnu_table, name);
  while (index && !found)
    found = ct_definition(module, --index, name);
  return found;
}

/* The first definition from `module` on, among the modules whose path contains `part`. Every path
   but the program's, which is empty, contains "". */
static inline void *ct_find_symbol(const struct link_map *module, const char *part,
                                   const char *name) {
  void *found = 0;
  for (; module && !found; module = module->l_next)
    if (module->l_name && ct_contains(module->l_name, part))
      found = ct_find_in_module(module, name);
  return found;
}

#endif
