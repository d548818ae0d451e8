"""Each event in a blocking call carries the application's line, and no other event does."""
import random
import re
import shutil

import pytest

from workspace import INPUTS, RUNTIME, Workspace, line_of

NO_LINE = 9999
C89 = "-std=c89 -pedantic -Dinline=__inline__"
STUBS = "void ct_object_take(void) {}\nvoid ct_allocated(void) {}\n"


def check_program(work: Workspace, source: str, compiler: str, options: str) -> None:
    shutil.copytree(INPUTS / "blocking", work.folder, dirs_exist_ok=True)
    flags = ["-Wall", "-Werror", f"-I{RUNTIME / 'include'}"]
    work.run("gcc", *flags, "-c", "os/os.c", work.write("stubs.c", STUBS))
    work.run(*compiler.split(), *flags, source, "os.o", "stubs.o", "-o", "plain")

    instrument = ["ct-cc", "--waits", "--strict", "--map=os", *options.split()]
    work.run(*instrument, "gcc", *flags, "-c", "os/os.c")
    work.run(*instrument, *compiler.split(), *flags, "-c", source, "-o", "app.o")
    work.run("ct-cc", "g++" if "++" in compiler else "gcc", "app.o", "os.o", "-o", "app")
    printed = work.run("./app").stdout
    assert printed == work.run("./plain").stdout

    lines = [int(line) for line in re.findall(r"^(\d+) gives", printed, re.M)]
    takes = [event for event in work.report("trace")["events"] if event["kind"] == "object-take"]
    assert [(take.get("file"), take.get("line", NO_LINE)) for take in takes] == \
        [(None if line == NO_LINE else source, line) for line in lines]


@pytest.mark.parametrize("source, compiler, options, without_line", [
    ("app.c", f"gcc -O2 {C89} -isystem os", "--coverage=mcdc --call-coverage --calls", "a pointer"),
    ("app.c", "tcc -Ios", "--coverage=none", "a pointer"),
    ("app.cpp", "g++ -std=c++98 -Ios", "--coverage=none", "a part"),
    ("app.cpp", "clang++-19 -std=c++17 -O1 -isystem os", "--coverage=mcdc", "a part")],
    ids=["c89", "tcc", "c++98", "c++17"])
def test_a_program_does_the_same_and_its_waits_have_its_lines(
        work: Workspace, source: str, compiler: str, options: str, without_line: str) -> None:
    check_program(work, source, compiler, options)
    assert [gap["line"] for gap in work.report("waits")["gaps"]
            if "line of a wait" in gap["what"]] == [line_of(work.folder / source, without_line)]


FORMS = ["os_take({})", "os_unmapped({})", '(int)os_print(HERE, "a", {}, {}, {})', "({} - {})",
         "({} && {})", "({} || {})", "({} ? {} : {})", "(os_sleep(HERE), {})", "pair({}, {})",
         "os_choose(HERE)({})", "os_receive(({}, HERE)).last"]


def expression(chance: random.Random, depth: int) -> str:
    if depth == 0:
        return chance.choice(["next()", "state", "os_take(0)", "os_take(1)"])
    form = chance.choice(FORMS)
    return form.format(*(expression(chance, chance.randrange(depth))
                         for _ in range(form.count("{}"))))


@pytest.mark.parametrize("source, compiler", [("any.c", "gcc -O1"), ("any.cpp", "g++ -std=c++11")])
def test_any_nesting_keeps_its_order_and_its_lines(work: Workspace, source: str,
                                                   compiler: str) -> None:
    chance = random.Random(source)
    work.write(source, "\n".join([
        '#include "os/os.h"', "#include <stdio.h>", "static int state;",
        "static int next(void) { return ++state % 3; }",
        "static int pair(int a, int b) { return os_unmapped(3 * a + b); }", "int main(void) {",
        *(f'printf("%d\\n", {expression(chance, 4)});' for _ in range(60)), "return 0; }"]))
    check_program(work, source, f"{compiler} -w", "--coverage=none")
