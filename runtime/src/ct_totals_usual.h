/* What ct_totals.c does for nearly every call, under the lock:
     begin_call(call, row, now)
     end_usual_call(call, now)    false, and nothing done, if the call needs more care
   For Thumb-2 they are in assembly too, since compilers load one word at a time. */
#ifndef CT_TOTALS_USUAL_H
#define CT_TOTALS_USUAL_H

#if defined(__thumb2__) && defined(__ARMEL__) && defined(__OPTIMIZE__) && !defined(__PIC__) &&     \
    (!defined(__clang__) || __clang_major__ >= 9)

#pragma GCC diagnostic ignored "-Woverlength-strings"

/* clang-format off */
CT_INLINE void begin_call(call_t *call, row_t *row, uint32_t now) {
  register row_t *first __asm__("r1") = row;
  __asm__ __volatile__(
      "ldm %[live], {r4, r5, r6, r8, r10, lr}\n\t" /* key, done, offset, fraction, inside */
      "adds r8, r8, r10\n\t"
      "adc lr, lr, r6\n\t"
      "strd lr, r8, [%[live], #8]\n\t"
      "sub r6, %[now], r6\n\t"                     /* time */
      "sub r5, r6, r5\n\t"                         /* own */
      "ldr r8, [r1, #16]\n\t"
      "stm %[call], {r1, r4, r5, r6, r8}"
      : : [call] "r"(call), [live] "r"(&live.key), [now] "r"(now), "r"(first)
      : "r4", "r5", "r6", "r8", "r10", "lr", "cc", "memory");
}

CT_INLINE int end_usual_call(const call_t *call, uint32_t now) {
  __asm__ goto(
      "ldm %[call], {r3, r4, r5, r6, r8}\n\t" /* row, key, own, time, total */
      "ldm %[live], {r10, r11, r12, lr}\n\t"  /* limit, key, done, offset */
      "cmp r4, r11\n\t"
      "bne %l[rare]\n\t"
      "sub r4, %[now], lr\n\t"                /* time */
      "cmp r4, r10\n\t"
      "bhs %l[rare]\n\t"
      "sub r6, r4, r6\n\t"                    /* elapsed */
      "sub r4, r4, r5\n\t"                    /* done, with this call */
      "sub r12, r4, r12\n\t"                  /* self */
      "ldr r5, [r3, #4]\n\t"
      "cmp r6, r5\n\t"
      "bgt %l[rare]\n\t"
      "ldrd r5, r10, [r3, #16]\n\t"
      "cmp r5, r8\n\t"
      "bne %l[rare]\n\t"
      "adds r5, r5, r6\n\t"
      "adc r10, r10, r6, asr #31\n\t"
      "strd r5, r10, [r3, #16]\n\t"
      "ldrd r5, r6, [r3, #8]\n\t"
      "adds r5, r5, r12\n\t"
      "adc r6, r6, r12, asr #31\n\t"
      "strd r5, r6, [r3, #8]\n\t"
      "strb r11, [r3, #15]\n\t"
      "ldr r3, [%[live], #16]\n\t"
      "ldrd r5, r6, [%[live], #28]\n\t"       /* outside */
      "adds r8, r3, r5\n\t"
      "adc r5, lr, r6\n\t"
      "str r4, [%[live], #8]\n\t"
      "strd r5, r8, [%[live], #12]"
      : : [call] "r"(call), [live] "r"(&live.limit), [now] "r"(now)
      : "r3", "r4", "r5", "r6", "r8", "r10", "r11", "r12", "lr", "cc", "memory" : rare);
  return 1;
rare:
  return 0;
}
/* clang-format on */

#else

CT_INLINE void pass_over(const struct cost *cost) {
  live.fraction += cost->fraction;
  live.offset += cost->ticks + (live.fraction < cost->fraction);
}

CT_INLINE void begin_call(call_t *call, row_t *row, uint32_t now) {
  call->row = row;
  call->key = live.key;
  call->time = now - live.offset;
  call->own = call->time - live.done;
  call->total = (uint32_t)row->total;
  pass_over(&live.inside);
}

CT_INLINE int end_usual_call(const call_t *call, uint32_t now) {
  row_t *row = call->row;
  const uint32_t time = now - live.offset;
  const int32_t elapsed = (int32_t)(time - call->time);
  /* A row that is watched has a negative `longest`. */
  if (CT_UNLIKELY(time >= live.limit || call->key != live.key ||
                  call->total != (uint32_t)row->total || elapsed > (int32_t)row->longest))
    return 0;
  row->total += (uint64_t)(int64_t)elapsed;
  row->self += (uint64_t)(int64_t)(int32_t)(time - call->own - live.done);
  LAST_CONTEXT(row) = (uint8_t)live.key;
  live.done = time - call->own;
  pass_over(&live.outside);
  return 1;
}

#endif

#endif
