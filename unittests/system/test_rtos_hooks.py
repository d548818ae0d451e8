"""Hooks: a file written from the porting guide, and the logic that the shipped ports share."""
from typing import Any

from workspace import ROOT, RUNTIME, Workspace

DRIVER = r"""
#include "ct_rtos.h"
#include <stdio.h>
void ctTag(_ct_tag_t tag) { printf("C 0x%08lx\n", tag); }
void ctDataTag(_ct_tag_t value) { printf("D 0x%08lx\n", value); }
"""

GUIDE_HOOKS = r"""
#include "ct_rtos.h"
#include "ct_hooks.h" /* not in the guide: here to show that no name clashes */
#include "ct.h"
#include <string.h>

#define CODETEST_TASK_CREATE (0x2a100000)
#define CODETEST_TASK_ENTER (0x2a200000)
#define CODETEST_TASK_DELETE (0x2a300000)
#define CODETEST_TASK_EXIT (0x2a400000)
#define CODETEST_ISR_ENTER (0x2a500000)
#define CODETEST_ISR_EXIT (0x2a600000)
#define CODETEST_TASK_NAMES (0x00020000)
#define CODETEST_TASK_IDS (0x00010000)
#define UNIQUE_CHARS 32

void CodeTEST_put_name(_ct_tag_t event, _ct_tag_t id, const char *name) {
  unsigned char text[UNIQUE_CHARS] = {0};
  int last, word;
  strncpy((char *)text, name, UNIQUE_CHARS - 1);
  last = (int)strlen((char *)text) / 4;
  for (word = last; word >= 0; word--) {
    unsigned char *at = text + 4 * word;
    __ct_data_tag__((_ct_tag_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3]);
  }
  __ct_data_tag__(id);
  __ct_ctrl_tag__(event | CODETEST_TASK_NAMES | last);
}

static void put_id(_ct_tag_t event, _ct_tag_t id) {
  __ct_data_tag__(id);
  __ct_ctrl_tag__(event | CODETEST_TASK_IDS);
}

int main(void) {
  CodeTEST_put_name(CODETEST_TASK_CREATE, 1, "idle");
  CodeTEST_put_name(CODETEST_TASK_CREATE, 2, "L\303\274fter_with_a_name_of_more_than_31_bytes");
  put_id(CODETEST_TASK_ENTER, 1);
  __ct_ctrl_tag__(CODETEST_ISR_ENTER | 5);
  __ct_ctrl_tag__(CODETEST_ISR_EXIT | 5);
  put_id(CODETEST_TASK_EXIT, 1);
  put_id(CODETEST_TASK_ENTER, 2);
  put_id(CODETEST_TASK_EXIT, 2);
  put_id(CODETEST_TASK_DELETE, 2);
  CodeTEST_put_name(CODETEST_TASK_ENTER, 0x478, "ct_demo");
  CodeTEST_put_name(CODETEST_TASK_EXIT, 0x478, "ct_demo");
  put_id(CODETEST_TASK_ENTER, 1);
  return 0;
}
"""
GUIDE_TASKS = {"idle": 2, "Lüfter_with_a_name_of_more_tha": 1, "ct_demo": 1}
FLAGS = ("-Wall", "-Wextra", "-Werror", "-DTAG_DEST=CT_DEVICE_DRV", f"-I{RUNTIME / 'include'}")


def entries_by_name(report: Any) -> dict[str, int]:
    assert report["warnings"] == []
    return {task["name"]: task["entries"] for task in report["tasks"]}


def test_guide_hook_file_with_a_driver_of_its_own(work: Workspace) -> None:
    work.run("gcc", *FLAGS, "-std=c89", work.write("hooks.c", GUIDE_HOOKS),
             work.write("driver.c", DRIVER), "-o", "app")
    listing = work.run("./app").stdout
    assert "D 0x656d6f00\nD 0x63745f64\nD 0x00000478\nC 0x2a220001\n" in listing
    assert entries_by_name(work.report("tasks", work.write("run.tags", listing))) == GUIDE_TASKS


def test_guide_hook_file_with_the_software_probe(work: Workspace) -> None:
    work.run("ct-cc", "gcc", *FLAGS, work.write("hooks.c", GUIDE_HOOKS), "-o", "app")
    work.run("./app")
    assert entries_by_name(work.report("tasks")).items() >= GUIDE_TASKS.items()


def events_of(work: Workspace, calls: str, fill: int = 0, cores: int = 1) -> str:
    """What ct_scheduler.h makes of the calls, each event as a word. Its state starts out as
    bytes of `fill`. After `on(N)`, the calls come from that core."""
    source = work.write("kernel.c", r"""
        #include "ct_scheduler.h"
        #include <stdio.h>
        #include <string.h>
        void ct_task_enter(_ct_tag_t id) { printf("enter%lu ", id); }
        void ct_task_exit(_ct_tag_t id) { printf("exit%lu ", id); }
        void ct_task_switch(_ct_tag_t from, _ct_tag_t to) { ct_task_exit(from); ct_task_enter(to); }
        void ct_task_delete(_ct_tag_t id) { printf("delete%lu ", id); }
        void ct_task_event(_ct_tag_t event, _ct_tag_t id, const char *name) {
          printf("%lx:%lu:%s ", event, id, name);
        }
        void ct_isr_enter(unsigned number) { printf("(%u ", number); }
        void ct_isr_exit(unsigned number) { printf("%u) ", number); }
        unsigned long ct_lock(void) { return 0; }
        void ct_unlock(unsigned long state) { (void)state; }
        unsigned this_core;
        unsigned ct_core_id(void) { return this_core; }
        void ct_scheduler_on(unsigned core) { this_core = core; }
        int main(void) { memset(ct_schedulers, FILL, sizeof ct_schedulers);
        """ + "".join(f"ct_scheduler_{call};" for call in calls.split()) + "}")
    work.run("gcc", *FLAGS, "-DCT_ISR_DEPTH=2", f"-DFILL={fill}", "-fsanitize=bounds-strict",
             "-fsanitize-undefined-trap-on-error", f"-DCT_CORES={cores}",
             f"-I{ROOT / 'wrapmaps' / 'common'}", source)
    return work.run("./a.out").stdout.strip()


def test_a_switch_to_the_running_task_is_no_switch(work: Workspace) -> None:
    assert events_of(work, 'run(0) run(1) run(1) run(2) run(0) run(0) run_named(2,"late")') == \
        "enter1 exit1 enter2 exit2 2a200000:2:late"


def test_a_task_that_deletes_itself_exits_first(work: Workspace) -> None:
    assert events_of(work, "run(1) delete(3) delete(1) run(1) run(2) run(1)") == \
        "enter1 delete3 exit1 delete1 enter2 exit2 enter1"


def test_only_interrupts_that_were_entered_exit(work: Workspace) -> None:
    assert events_of(work, "isr_exit(7) isr_enter(5) isr_exit(7) isr_enter(6) isr_enter(8) "
                           "isr_exit(8) isr_exit(6) isr_exit(5) isr_exit(5)") == "(5 (6 6) 5)"


def test_hooks_stay_within_a_state_that_is_not_yet_cleared(work: Workspace) -> None:
    assert events_of(work, "isr_exit(0xf0f0) isr_enter(5) isr_exit(5) delete(3)", 0xf0) == "delete3"


def test_each_core_has_its_own_task_and_interrupts(work: Workspace) -> None:
    calls = ("run(1) isr_enter(5) on(1) run(2) isr_exit(5) delete(1) delete(4) run(3) "
             "on(7) run(9) on(0) isr_exit(5) run(2)")
    assert events_of(work, calls, cores=2) == \
        "enter1 (5 enter2 delete4 exit2 enter3 enter9 5) exit1 delete1 enter2"
