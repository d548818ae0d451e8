/* Walks an ARM or Thumb stack by the tables of the exception-handling ABI, which -funwind-tables
   puts in .ARM.exidx. Unlike libgcc's unwinder it can start from a fault's registers, and it never
   reads outside the stack. */
#ifndef CT_BACKTRACE_EXIDX_H
#define CT_BACKTRACE_EXIDX_H

#include "../include/ct_backtrace.h"

struct ct_exidx_entry {
  uint32_t function;
  uint32_t unwind;
};
extern const struct ct_exidx_entry __exidx_start[], __exidx_end[];

enum { CT_SP = 13, CT_LR = 14, CT_PC = 15, CT_CANNOT_UNWIND = 1, CT_OP_FINISH = 0xb0 };

struct ct_unwinder {
  uintptr_t registers[16];
  uintptr_t stack_low, stack_end;
  const uint32_t *opcodes;
  unsigned next, length; /* in bytes from `opcodes`; each word is read from its top */
};

static uintptr_t ct_prel31(const uint32_t *field) {
  return (uintptr_t)field + (uintptr_t)((int32_t)(*field << 1) >> 1);
}

static const struct ct_exidx_entry *ct_find_entry(uintptr_t pc) {
  const struct ct_exidx_entry *low = __exidx_start, *high = __exidx_end, *found = 0;
  while (low < high) {
    const struct ct_exidx_entry *middle = low + (high - low) / 2;
    if ((ct_prel31(&middle->function) & ~(uintptr_t)1) <= pc) {
      found = middle;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return found;
}

static int ct_find_opcodes(struct ct_unwinder *state, uintptr_t pc) {
  const struct ct_exidx_entry *entry = ct_find_entry(pc);
  const uint32_t *word;
  state->next = state->length = 0;
  if (!entry) /* below all code: a call through a null pointer, which has pushed nothing */
    return 1;
  if (entry->unwind == CT_CANNOT_UNWIND)
    return 0;
  word = entry->unwind >> 31 ? &entry->unwind : (const uint32_t *)ct_prel31(&entry->unwind);
  state->next = 1;
  state->length = 4;
  if (!(*word >> 31)) { /* the address of a C++ personality routine comes first */
    state->length += 4 * (*++word >> 24);
  } else if (*word & 0x0f000000) { /* the long form */
    state->next = 2;
    state->length += 4 * (*word >> 16 & 0xff);
  }
  state->opcodes = word;
  return 1;
}

static unsigned ct_next_opcode(struct ct_unwinder *state) {
  unsigned at = state->next++;
  return at < state->length ? state->opcodes[at / 4] >> (24 - at % 4 * 8) & 0xff : CT_OP_FINISH;
}

static int ct_pop_registers(struct ct_unwinder *state, unsigned mask) {
  uintptr_t sp = state->registers[CT_SP];
  unsigned number;
  for (number = 0; number != 16; ++number) {
    if (!(mask >> number & 1))
      continue;
    if (sp % 4 || sp < state->stack_low || sp >= state->stack_end)
      return 0;
    state->registers[number] = *(const uintptr_t *)sp;
    sp += 4;
  }
  if (!(mask >> CT_SP & 1))
    state->registers[CT_SP] = sp;
  return mask != 0;
}

static int ct_run_opcode(struct ct_unwinder *state, unsigned op) {
  uintptr_t *sp = &state->registers[CT_SP];
  if (op < 0x40) {
    *sp += op * 4 + 4;
  } else if (op < 0x80) {
    *sp -= (op & 0x3f) * 4 + 4;
  } else if (op < 0x90) {
    return ct_pop_registers(state, (op & 15) << 12 | ct_next_opcode(state) << 4);
  } else if (op < 0xa0) {
    *sp = state->registers[op & 15];
  } else if (op < 0xb0) { /* r4 and up, and perhaps lr */
    return ct_pop_registers(state, ((2u << (op & 7)) - 1) << 4 | (op & 8) << 11);
  } else if (op == 0xb1) {
    return ct_pop_registers(state, ct_next_opcode(state) & 15);
  } else if (op == 0xb2) { /* a large frame, its size in LEB128 */
    unsigned shift = 2;
    do {
      op = ct_next_opcode(state);
      *sp += (uintptr_t)(op & 0x7f) << shift;
    } while (op & 0x80 && (shift += 7) < 32);
    *sp += 0x204;
  } else if (op == 0xc8 || op == 0xc9) { /* floating-point registers */
    *sp += (ct_next_opcode(state) & 15) * 8 + 8;
  } else if ((op & 0xf8) == 0xd0) {
    *sp += (op & 7) * 8 + 8;
  } else {
    return 0;
  }
  return 1;
}

static unsigned ct_walk(const struct ct_registers *at, uintptr_t *frames, unsigned limit) {
  struct ct_unwinder state;
  uintptr_t pc = at->pc & ~(uintptr_t)1;
  unsigned count, op;
  for (count = 0; count != CT_SP; ++count) /* the frame pointer is r7 in Thumb, r11 in ARM */
    state.registers[count] = at->fp;
  state.registers[CT_SP] = state.stack_low = at->sp;
  state.registers[CT_LR] = at->lr;
  state.stack_end = ct_stack_end(at->sp);

  for (count = 0; count < limit && ct_find_opcodes(&state, pc); ++count) {
    state.registers[CT_PC] = 0;
    while ((op = ct_next_opcode(&state)) != CT_OP_FINISH)
      if (!ct_run_opcode(&state, op))
        return count;
    pc = state.registers[CT_PC] ? state.registers[CT_PC] : state.registers[CT_LR];
    /* The top of the address space holds Cortex-M's exception returns and its lr at reset. */
    if (!pc || pc >= 0xf0000000)
      break;
    frames[count] = pc;
    /* A call overwrote lr, so a caller that does not restore it has no known way back. */
    state.registers[CT_LR] = 0;
    pc = (pc & ~(uintptr_t)1) - 1;
  }
  return count;
}

__attribute__((noinline)) unsigned ct_backtrace(uintptr_t *frames, unsigned limit) {
  struct ct_registers here;
#ifdef __thumb__
#define CT_FP_REGISTER "r7"
#else
#define CT_FP_REGISTER "r11"
#endif
  __asm__ volatile("mov %0, " CT_FP_REGISTER "\n\tmov %1, sp\n\tmov %2, pc"
                   : "=r"(here.fp), "=r"(here.sp), "=r"(here.pc)
                   :
                   : "lr", "memory");
  here.lr = 0;
  return ct_walk(&here, frames, limit);
}

/* The tables name these routines, which would bring in libgcc's unwinder, several kilobytes that
   only exceptions need. */
#ifdef CT_NO_EXCEPTIONS
void __aeabi_unwind_cpp_pr0(void) {}
void __aeabi_unwind_cpp_pr1(void) {}
#endif

#endif
