/* Switches the probes of --calls=switchable on a bare-metal target. */
#include "../include/ct_switch.h"
#include "../include/ct_hooks.h"
#include "../include/ct_unit.h"
#include "ct_config.h"

#ifdef __GNUC__
#include "ct_switch_record.h"

extern const struct ct_switch_record __start_ct_switches[] __attribute__((__weak__));
extern const struct ct_switch_record __stop_ct_switches[] __attribute__((__weak__));

#if CT_CORES > 1
CT_WARN_OF(ct_patched_probe, "another core may run a probe that is half patched; drop code-in-ram")
#endif

#if defined(__thumb2__) && CT_CORES == 1
#if __ARM_ARCH_PROFILE == 'M'
#define CT_CCR (*(const volatile uint32_t *)0xe000ed14)
#define CT_CCR_CACHES_ON 0x30000UL
#define CT_FORGET_INSTRUCTIONS_AT (*(volatile uintptr_t *)0xe000ef58)
#define CT_FLUSH_DATA_AT (*(volatile uintptr_t *)0xe000ef70)

/* Takes a write through the data cache, and the old code out of the instruction cache. */
static void ct_publish(const volatile uint16_t *code) {
  if (CT_LOCK_FAILED() || !(CT_CCR & CT_CCR_CACHES_ON))
    return;
  __asm__ volatile("dsb" ::: "memory");
  CT_FLUSH_DATA_AT = (uintptr_t)code;
  __asm__ volatile("dsb" ::: "memory");
  CT_FORGET_INSTRUCTIONS_AT = (uintptr_t)code;
}
#else
#define ct_publish(code) ((void)0)
#endif

/* Writes nop.w, or the b.w that leads to the call. The two halves may lie in different words, so
   interrupts are off meanwhile. Fails if the code turns out not to be in RAM. */
static int ct_patch(const struct ct_switch_record *record, int on) {
  volatile uint16_t *code = (volatile uint16_t *)ct_switch_target(&record->place);
  uint32_t distance =
      (uint32_t)((uintptr_t)ct_switch_target(&record->call) - (uintptr_t)(code + 2));
  uint32_t sign = distance >> 24 & 1;
  uint32_t j1 = (~distance >> 23 & 1) ^ sign, j2 = (~distance >> 22 & 1) ^ sign;
  uint16_t first = (uint16_t)(on ? 0xf000 | sign << 10 | (distance >> 12 & 0x3ff) : 0xf3af);
  uint16_t second =
      (uint16_t)(on ? 0x9000 | j1 << 13 | j2 << 11 | (distance >> 1 & 0x7ff) : 0x8000);
  unsigned long state = ct_lock();
  code[0] = first;
  code[1] = second;
  ct_publish(code);
  ct_publish(code + 1);
  __asm__ volatile("dsb\n\tisb" ::: "memory");
  ct_unlock(state);
  return code[0] == first && code[1] == second;
}

void ct_send_patched(unsigned long tag);
void ct_patched_probe(void);

__attribute__((used)) void ct_send_patched(unsigned long tag) {
  if ((tag & CT_TAG_CLASS_MASK) == CT_TAG_FUNCTION_ENTER)
    ct_function_enter(tag & CT_TAG_SITE_MASK);
  else
    ct_function_exit(tag & CT_TAG_SITE_MASK);
}

#ifdef __ARM_FP
#define CT_WITH_FLOAT(instruction) instruction " {s0-s15}\n\t"
#else
#define CT_WITH_FLOAT(instruction)
#endif

/* The compiler sees no call in a patched probe. Its stub has kept r0, ip and lr; this keeps the
   rest, and aligns the stack. */
/* clang-format off */
__attribute__((naked, used)) void ct_patched_probe(void) {
  __asm__("push {r1-r5, lr}\n\t"
          CT_WITH_FLOAT("vpush")
          "mov r4, sp\n\t"
          "bic r5, r4, #7\n\t"
          "mov sp, r5\n\t"
          "bl ct_send_patched\n\t"
          "mov sp, r4\n\t"
          CT_WITH_FLOAT("vpop")
          "pop {r1-r5, pc}");
}
/* clang-format on */
#else
#define ct_patch(record, on) 0
#endif

static int ct_switch_all(const char *patterns, int on) {
  const struct ct_switch_record *record;
  int matched = 0;
  for (record = __start_ct_switches; record != __stop_ct_switches; ++record) {
    if (!ct_switch_chosen(record, patterns))
      continue;
    if (!record->call)
      *(volatile unsigned char *)ct_switch_target(&record->place) = (unsigned char)on;
    else if (!ct_patch(record, on))
      return -1;
    ++matched;
  }
  return matched;
}

int ct_calls_enable(const char *patterns) { return ct_switch_all(patterns, 1); }
int ct_calls_disable(const char *patterns) { return ct_switch_all(patterns, 0); }
#endif
