"""Code that no test could reach, or that is not in the program, asks for no test."""
from typing import Any

import pytest

from compilers import NEW_CLANG
from workspace import Workspace

DEAD = """#include <stdio.h>
#define DEBUG(...) do { if (LOUD) { if (level > 1 && !quiet) printf(__VA_ARGS__); } } while (0)
int level, quiet;
static int tail(int n) {
  if (!LOUD)
    return n;
  return level ? 1 : 2;
}
int main(void) {
  DEBUG("hello");
  if (LOUD && level)
    puts("a");
  if (!(!LOUD || quiet))
    puts("b");
  while (LOUD)
    break;
  level = LOUD ? (quiet || level) : 0;
  return tail(0);
}
"""


def missed(report: Any) -> int:
    return sum(score["total"] - score["covered"] for score in report["totals"].values())


def test_code_that_a_constant_rules_out_is_exempt(work: Workspace) -> None:
    work.write("app.c", DEAD)
    work.run("ct-cc", "--coverage=mcdc", "--call-coverage", "gcc", "-DLOUD=0", "app.c", "-o", "app")
    work.run("./app")
    report = work.report("coverage", "--fail-on-gap", "run.ctc")
    [file] = report["files"]
    assert missed(report) == 0
    assert [line["line"] for line in file["lines"] if line["status"] == "exempt"] == [7, 12, 14, 16]
    assert not any(line["partial"] for line in file["lines"])
    assert not any(c["needed"] for d in file["decisions"] for c in d["conditions"])
    assert [exemption["reason"] for exemption in file["exemptions"]][1:3] == [
        "'0' is constantly false in DEBUG", "'LOUD' is constantly false"]

    # In another configuration it can run, and then it counts.
    work.run("ct-cc", "--coverage=mcdc", "gcc", "-DLOUD=1", "-c", "app.c")
    assert work.line_counts("app.c")[12] == 0


def test_code_that_a_jump_can_reach_is_not_exempt(work: Workspace) -> None:
    work.write("app.c", """int main(int count, char **words) {
      if (count > 5) goto fail;
      switch (count) { case 1: if (0) {
      case 9: count++; } }
      if (0) {
      fail: return 1; }
      return 0; }""")
    work.run("ct-cc", "gcc", "app.c", "-o", "app")
    work.run("./app")
    assert work.report("coverage")["totals"]["statement"]["exempt"] == 0


def test_what_only_seems_constant_is_not_exempt(work: Workspace) -> None:
    work.write("ct.yaml", "keywords:\n  section_size(name): 0\n")
    work.write("app.c", """extern int load_start, run_start;
        int other(void) { if (section_size(".x")) return 1; return 0; }
        int main(void) { if (&load_start == &run_start) return 1; return 0; }""")
    work.run("ct-cc", "gcc", "-w", "app.c", "-o", "app",
             "-Wl,--defsym=load_start=main,--defsym=run_start=other,--defsym=section_size=main")
    work.run("./app")
    totals = work.report("coverage")["totals"]
    assert (totals["statement"]["exempt"], totals["decision"]["total"]) == (0, 4)


def test_constant_jump_under_a_label_or_in_a_block_rules_out_the_rest(work: Workspace) -> None:
    work.write("app.c", """int main(int count, char **words) {
      switch (count) { case 1: if (1) break;
        count++; }
      { if (1) return 0; }
      return count; }""")
    work.run("ct-cc", "gcc", "app.c", "-o", "app")
    work.run("./app")
    assert set(work.line_counts("app.c")) == {1, 2, 4}


def test_loop_that_goto_entered_ran(work: Workspace) -> None:
    work.write("app.c", "int main(void) {\n  int n = 0;\n  goto in;\n  while (n < 3) {\n"
                        "  in: n++;\n  }\n  return 0;\n}\n")
    work.run("ct-cc", "--probe=count", "gcc", "app.c", "-o", "app")
    work.run("./app")
    [loop] = [line for line in work.report("coverage")["files"][0]["lines"] if line["line"] == 4]
    assert (loop["count"], loop["partial"]) == (3, True)


def build_with_spare_code(work: Workspace, *compiler: str) -> None:
    work.write("main.c", """int used(int);
        static int inlined(int n) { return n * 3; }
        static int only_for_dropped(int n) { return n * 5; }
        int dropped(int n) { return only_for_dropped(n); }
        int main(int count, char **words) { return count > 7 ? inlined(count) + used(count) : 0; }
        """)
    work.write("lib/main.c",
               "int used(int n) { return n; }\n\n\n\nint unused(void) { return 1; }\n")
    work.write("member.c", "int member(void) { return 2; }\n")
    for source, made in ("lib/main.c", "used.o"), ("member.c", "member.o"):
        work.run("ct-cc", *compiler, "-ffunction-sections", "-c", source, "-o", made)
    work.run("gcc-ar", "rc", "lib.a", "used.o", "member.o")
    work.run("ct-cc", *compiler, "-ffunction-sections", "-Wl,--gc-sections", "main.c", "lib.a",
             "-o", "app")
    work.run("./app")


def counted(report: Any) -> set[str]:
    return {function["name"] for file in report["files"] for function in file["functions"]}


@pytest.mark.parametrize("compiler", [
    "gcc -g", "gcc -g -O2", "gcc -g -O2 -flto", "gcc -gdwarf-4 -O1 -ffile-prefix-map={}=/src",
    f"{NEW_CLANG} -g -O2 -fuse-ld=lld"])
def test_linked_only_lists_apart_what_the_linker_dropped(work: Workspace, compiler: str) -> None:
    build_with_spare_code(work, *compiler.format(work.folder).split())
    report = work.report("coverage", "--linked-only", "--elf", "app", "run.ctc")
    assert counted(report) == {"main", "inlined", "used"}
    assert {name for gap in report["gaps"] for name in gap["names"]} == {
        "dropped", "only_for_dropped", "unused", "member"}
    assert report["units_never_run"] == []


def test_linked_only_does_not_guess_without_debug_information(work: Workspace) -> None:
    build_with_spare_code(work, "gcc", "-O2")
    report = work.report("coverage", "--linked-only", "run.ctc")
    assert counted(work.report("coverage")) - counted(report) == {"member"}
    assert "compile it with -g" in report["gaps"][-1]["reason"]
    assert "cannot read it as a program" in work.run(
        "ct-report", "coverage", "--linked-only", "--elf", "main.c", "run.ctc", status=2).stderr


def test_linked_only_needs_every_program_that_ran(work: Workspace) -> None:
    build_with_spare_code(work, "gcc", "-g")
    work.run("mv", "app", "moved")
    work.write("other.c", "int main(void) { return 0; }\n")
    work.run("ct-cc", "gcc", "-g", "other.c", "-o", "app")
    assert "main.c ran, and is in no program" in work.run(
        "ct-report", "coverage", "--linked-only", "run.ctc", status=2).stderr
    assert "used" in counted(work.report("coverage", "--linked-only", "--elf", "moved", "run.ctc"))


def test_linked_only_keeps_code_at_address_zero(work: Workspace) -> None:
    work.write("fast.c", """#define FAST __attribute__((section(".fast")))
        FAST static int trip(int n) { return n + 1; }
        FAST int handler(int n) { return trip(n); }
        int dropped(void) { return 0; }""")
    work.write("main.c", "int main(void) { return 0; }\n")
    work.run("ct-cc", "arm-none-eabi-gcc", "-g", "-ffunction-sections", "-c", "fast.c")
    work.run("arm-none-eabi-ld", "--gc-sections", "-e", "handler", "--section-start=.fast=0",
             "fast.o", "-o", "fast.elf")
    work.run("ct-cc", "gcc", "-g", "main.c", "-o", "app")
    work.run("./app")
    assert counted(work.report("coverage", "--linked-only", "--elf", "fast.elf", "run.ctc")) == {
        "main", "handler", "trip"}
