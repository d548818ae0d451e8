#include "os.h"
#include "ct_hooks.h"
#include <stdio.h>

int _os_take(int line, int result) {
  printf("%d gives %d\n", line, result);
  ct_object_take((_ct_tag_t)line);
  return result;
}

static void block(int line) { _os_take(line, 0); }

void os_sleep(int line) { block(line); }

os_message os_receive(int line) {
  os_message message = {{0}, 0};
  message.last = _os_take(line, 8);
  return message;
}

os_call *os_choose(int line) {
  block(line);
  return os_unmapped;
}

os_status os_print(int line, const char *format, ...) {
  return _os_take(line, *format) ? OS_BUSY : OS_OK;
}

void *os_alloc(int line) {
  static char memory[4];
  return memory + _os_take(line, 1);
}

void *ct_os_alloc(int line, _ct_tag_t tag) {
  void *memory = os_alloc(line);
  ct_allocated(tag, 0, memory, 1);
  return memory;
}

int os_unmapped(int result) {
  printf("%d gives %d\n", NO_LINE, result);
  ct_object_take(NO_LINE);
  return result;
}
