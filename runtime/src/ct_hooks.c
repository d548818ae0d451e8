/* The events that are too rare to need a fast path of their own. */
#include "../include/ct_hooks.h"
#include "../include/ct.h"
#include "../include/ct_backtrace.h"
#include "../include/ct_unit.h"
#include "ct_config.h"

#define NAME_WORDS 8

void ct_task_event(_ct_tag_t event, _ct_tag_t id, const char *name) {
  _ct_tag_t data[NAME_WORDS + 1];
  unsigned words = 0, length = 0;
  uint8_t byte = 1;
  data[NAME_WORDS] = id;
  while (name && byte) {
    _ct_tag_t word = 0;
    do {
      if (byte)
        byte = length < NAME_WORDS * 4 - 1 ? (uint8_t)name[length] : 0;
      word = word << 8 | byte;
    } while (++length % 4);
    data[NAME_WORDS - ++words] = word;
  }
  ct_event(event | (name ? CT_TAG_BY_NAME + words - 1 : CT_TAG_BY_ID), data + NAME_WORDS - words,
           words + 1);
}

void ct_task_create(_ct_tag_t id, const char *name) { ct_task_event(CT_TAG_TASK_CREATE, id, name); }

void ct_task_rename(_ct_tag_t id, const char *name) { ct_task_event(CT_TAG_TASK_RENAME, id, name); }

void ct_task_delete(_ct_tag_t id) { ct_task_event(CT_TAG_TASK_DELETE, id, 0); }

void ct_isr_enter(unsigned number) { ct_event(CT_TAG_ISR_ENTER | (number & 0xffff), 0, 0); }

void ct_isr_exit(unsigned number) { ct_event(CT_TAG_ISR_EXIT | (number & 0xffff), 0, 0); }

void ct_memory_error(_ct_tag_t tag, _ct_tag_t code, const volatile void *block, _ct_tag_t size) {
  _ct_tag_t data[3];
  data[0] = code;
  data[1] = (uintptr_t)block;
  data[2] = size;
  ct_event(CT_TAG_MEMORY_ERROR | (tag & CT_TAG_SITE_MASK), data, 3);
}

void ct_heap_end(_ct_tag_t heap) { ct_event(CT_TAG_HEAP_END, &heap, 1); }

#ifdef CT_BACKTRACES
#define BACKTRACE_OF_CALLER() ct_send_backtrace(__builtin_return_address(0), 0)
#else
#define BACKTRACE_OF_CALLER() ((void)0)
#endif

void ct_mark(unsigned long number) {
  BACKTRACE_OF_CALLER();
  ct_event(CT_TAG_MARK | (number & CT_TAG_SITE_MASK), 0, 0);
}

void ct_mark_value(unsigned long number, unsigned long value) {
  BACKTRACE_OF_CALLER();
  ct_event(CT_TAG_MARK_VALUE | (number & CT_TAG_SITE_MASK), &value, 1);
}

void ct_function_resume(unsigned long site) { ct_event(CT_TAG_FUNCTION_RESUME | site, 0, 0); }

void ct_call_event(unsigned long tag, const volatile void *call) {
  _ct_tag_t address = (uintptr_t)call;
  ct_event(tag, &address, 1);
}

#if !CT_TOTALS
unsigned long ct_lock(void) {
  ct_lock_t state = ct_port_lock();
  (void)CT_LOCK_FAILED();
  return state;
}

void ct_unlock(unsigned long state) { ct_port_unlock((ct_lock_t)state); }
#endif
