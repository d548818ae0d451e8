/* Hooks in the porting guide's manner: they bring their own macros and name packing. */
#include "ct_hooks.h"
#include "ct_rtos.h"

#define CODETEST_TASK_CREATE (0x2a100000)
#define CODETEST_TASK_ENTER (0x2a200000)
#define CODETEST_TASK_DELETE (0x2a300000)
#define CODETEST_TASK_EXIT (0x2a400000)
#define CODETEST_ISR_ENTER (0x2a500000)
#define CODETEST_ISR_EXIT (0x2a600000)
#define CODETEST_TASK_NAMES (0x00020000)
#define CODETEST_TASK_IDS (0x00010000)
#define UNIQUE_CHARS 32

int CodeTEST_put_name(const char *name) {
  _ct_tag_t words[UNIQUE_CHARS / 4];
  int length, last;
  for (length = 0; length < UNIQUE_CHARS - 1 && name[length]; length++)
    ;
  for (last = 0; last < UNIQUE_CHARS; last++)
    words[last / 4] = (last % 4 ? words[last / 4] << 8 : 0) |
                      (last < length ? (unsigned char)name[last] : 0);
  for (last = length / 4; last >= 0; last--)
    __ct_data_tag__(words[last]);
  return length / 4;
}

void enter_hook(_ct_tag_t id, const char *name) {
  int last = CodeTEST_put_name(name);
  __ct_data_tag__(id);
  __ct_ctrl_tag__(CODETEST_TASK_ENTER | CODETEST_TASK_NAMES | last);
}

void exit_hook(_ct_tag_t id) {
  __ct_data_tag__(id);
  __ct_ctrl_tag__(CODETEST_TASK_EXIT | CODETEST_TASK_IDS);
}
