"""Reports list the lines that #if removed in every configuration, and never one that was built."""
import random
import re
from typing import Any

import pytest

from workspace import Argument, Workspace

# `gone` marks each line that is to be listed.
HARD_CASES = r"""#include "twice.h"
#define SECOND
#include "twice.h"
#define NOTHING(...)
#define SAME(x) x
#define EMPTY
#define DECLARE(name) int name;
#if defined(A) && \
    defined(B)
int both; /* gone */

/* a comment
   of two lines */
#define UNUSED 1
int spl\
it; /* gone, with the line before */
#elif defined(C)
#if 1
int nested; /* gone */
#endif
DECLARE(by_macro) /* gone */
#elif ONE
extern int only_declared;
#else
DECLARE(last) /* gone */
#endif
#if ONE
#define ONLY_DEFINED 1
#endif
#if ONE
NOTHING(int x;) EMPTY
#endif
int sum = SAME(1
#if ONE
  + 2
#endif
#if ONE
  + 3) + 4
#else
  )
#endif
;
NOTHING(
#if ONE
  dropped; too
#endif
)
#if 0
it's not even C /* gone */
#endif
int main(void) {
#ifndef ONE
  sum++; /* gone */
#endif
  return sum - 10;
}
#line 500
#ifdef ONE
int renumbered;
#else
int not_renumbered; /* gone */
#endif
"""
TWICE = """#ifndef SECOND
int first_time;
#elif 1
int second_time;
#else
int no_time; /* gone */
#endif
#ifdef __cplusplus
extern "C" {
#endif
#ifdef __cplusplus
}
#endif
#ifdef __ASSEMBLER__
.syntax unified
#endif
"""


def marked(text: str) -> set[int]:
    lines = list(enumerate(text.splitlines(), 1))
    return {number for number, line in lines if "/* gone" in line} | {
        number - 1 for number, line in lines if "with the line before" in line}


def listed(work: Workspace, *arguments: Argument) -> dict[str, set[int]]:
    report = work.report("coverage", *arguments)
    files = {file["path"]: {line for part in file["never_compiled"]
                            for line in range(part["first_line"], part["last_line"] + 1)}
             for file in report["files"] if file["never_compiled"]}
    assert sum(map(len, files.values())) == sum(gap["count"] for gap in gaps(report))
    return files


def gaps(report: Any, kind: str = "never-compiled") -> list[Any]:
    return [gap for gap in report["gaps"] if gap["kind"] == kind]


@pytest.mark.parametrize("compiler, ending", [
    ("gcc", "\n"), ("gcc", "\r\n"), ("clang-19", "\n"), ("sdcc", "\n")])
def test_hard_cases(work: Workspace, compiler: str, ending: str) -> None:
    work.write("main.c", HARD_CASES.replace("\n", ending))
    work.write("twice.h", TWICE.replace("\n", ending))
    work.run("ct-cc", compiler, "-DONE=1", "-c", "main.c")
    work.write("tags.txt", "C 0x25000001\n")
    assert listed(work, "tags.txt") == {"main.c": marked(HARD_CASES), "twice.h": marked(TWICE)}
    assert [gap["reason"] for gap in gaps(work.report("coverage", "tags.txt"))][1:3] == [
        "removed by #elif defined(C) after #if defined(A) && defined(B)",
        "removed by #else after #if defined(A) && defined(B)"]


def write_project(work: Workspace) -> None:
    work.write("shared.h", "#ifndef H\n#define H\n#ifdef WIDE\nextern long wide;\n#endif\n"
                           "#ifdef RARE\nextern int rare;\n#endif\n#endif\n")
    work.write("main.c", '#include "shared.h"\nint main(void) {\n#if DEBUG\n  return 1;\n#endif\n'
                         "  return 0;\n}\n")
    work.write("wide.c", '#define WIDE\n#include "shared.h"\n')
    work.write("usb.c", "#ifdef USB\nint usb(void) {\n  return 1;\n}\n#endif\n")
    work.run("ct-cc", "--exclude=wide.c", "gcc", "main.c", "wide.c", "usb.c", "-o", "app")
    work.run("./app")


def test_a_line_is_listed_until_some_configuration_compiles_it(work: Workspace) -> None:
    write_project(work)
    assert listed(work) == {"main.c": {4}, "shared.h": {7}, "usb.c": {2, 3, 4}}
    assert listed(work, "--exclude=*.h", "run.ctc").keys() == {"main.c", "usb.c"}
    assert listed(work, "--include=usb.c", "run.ctc").keys() == {"usb.c"}
    text = work.run("ct-report", "coverage", "--fail-on-gap", "--fail-under=line=100",
                    "--fail-under-file=line=100", "run.ctc").stdout
    assert "usb.c:2: through line 4: removed by #ifdef USB" in text
    assert "SF:" + str(work.folder / "usb.c") not in work.run(
        "ct-report", "coverage", "--format=lcov", "run.ctc").stdout
    work.write("change.diff", "--- a/usb.c\n+++ b/usb.c\n@@ -3 +3 @@\n-  return 0;\n+  return 1;\n")
    assert listed(work, "--diff=change.diff", "run.ctc") == {"usb.c": {3}}

    # The same sites, and so the same stamp.
    work.run("ct-cc", "gcc", "-DRARE", "-c", "main.c", "-o", "rare.o")
    work.run("ct-cc", "gcc", "-DDEBUG", "-c", "main.c", "-o", "debug.o")
    assert listed(work) == {"usb.c": {2, 3, 4}}


def test_a_header_is_not_listed_if_some_build_may_have_compiled_more(work: Workspace) -> None:
    write_project(work)
    work.run("sh", "-c", """echo '#include "shared.h"' | ct-cc gcc -DRARE -xc -c - -o in.o""")
    assert listed(work).keys() == {"main.c", "usb.c"}
    [remark] = gaps(work.report("coverage"), "remark")[-1:]
    assert remark["file"] == "shared.h" and "<stdin>" in remark["reason"]


def random_lines(draw: random.Random, depth: int = 0) -> list[str]:
    lines: list[str] = []
    for _ in range(draw.randint(1, 3) if depth else 25):
        if depth < 3 and draw.random() < 0.5:
            heads = [draw.choice(["#if A", "#ifndef B", "# if A + C == 1", "#ifdef C"]),
                     *draw.sample(["#elif B", "#elif !C"], draw.randint(0, 2)),
                     *["#else"] * draw.randint(0, 1)]
            for head in heads:
                lines += [head, *random_lines(draw, depth + 1)]
            lines.append("#endif")
        else:
            lines += draw.choice([["int v@;"], ["int v@;"], ["NOTHING(v@;)"], ["#define M@"],
                                  [""] * 12, ["/*", "#endif", "*/"], ["NOTHING(@,", "@)"]])
    return lines


@pytest.mark.parametrize("seed, compiler", enumerate(["gcc", "clang-19", "tcc"]))
def test_random_conditionals_agree_with_the_preprocessor(work: Workspace, seed: int,
                                                         compiler: str) -> None:
    draw = random.Random(seed)
    lines = list(enumerate(["#define NOTHING(...)", *random_lines(draw)], 1))
    work.write("a.c", "".join(line.replace("@", str(number)) + "\n" for number, line in lines))
    work.write("oracle.txt", "".join(f"at_{number}\n" if "@" in line and line[0] != "#"
                                     else line.replace("@", "") + "\n" for number, line in lines))
    compiled: set[int] = set()
    for output, options in enumerate([["-DA=1"], ["-DA=1", "-DB=1"]]):
        work.run("ct-cc", compiler, *options, "-c", "a.c", "-o", f"{output}.o")
        text = work.run("gcc", *options, "-E", "-xc", "oracle.txt").stdout
        compiled |= set(map(int, re.findall(r"at_(\d+)", text)))
    work.write("tags.txt", "C 0x25000001\n")
    found = listed(work, "tags.txt")["a.c"]
    assert found >= {number for number, line in lines if line == "int v@;"} - compiled
    assert found <= {number for number, line in lines if "@" in line and line[0] != "#"} - compiled
