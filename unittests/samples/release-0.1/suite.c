#include <stddef.h>

typedef void sink(void *context, const void *bytes, size_t size);
void ct_dump_text_named(const char *name, sink *to, void *context);
void ct_reset(void);
void ct_task_create(unsigned long id, const char *name);
void ct_task_enter(unsigned long id);
int push(int value, int urgent), pop(void);

#ifdef __arm__
sink board_sink;
#define CONSOLE board_sink
#else
#define CONSOLE NULL
#endif

int main(void) {
  int i;
  ct_task_create(1, "tests");
  ct_task_enter(1);
  for (i = -1; i < 6; i++)
    push(i, 0);
  ct_dump_text_named("fills", CONSOLE, NULL);
  while (pop() >= 0) {
  }
  ct_dump_text_named("empties", CONSOLE, NULL);
  ct_reset();
  push(-1, 1);
  ct_dump_text_named("urgent", CONSOLE, NULL);
  return 0;
}
