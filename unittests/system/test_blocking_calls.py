"""Each event in a blocking call carries the application's line, and no other event does."""
import re
import shutil

import pytest

from workspace import INPUTS, RUNTIME, Workspace, line_of

NO_LINE = 9999
C89 = "-std=c89 -pedantic -Dinline=__inline__"
STUBS = "void ct_object_take(void) {}\nvoid ct_allocated(void) {}\n"


@pytest.mark.parametrize("source, compiler, options, without_line", [
    ("app.c", f"gcc -O2 {C89}", "--coverage=mcdc --call-coverage --calls", "a pointer"),
    ("app.c", "tcc", "--coverage=none", "a pointer"),
    ("app.cpp", "g++ -std=c++98", "--coverage=none", "a part"),
    ("app.cpp", "clang++-19 -std=c++17 -O1", "--coverage=mcdc", "a part")],
    ids=["c89", "tcc", "c++98", "c++17"])
def test_a_program_does_the_same_and_its_waits_have_its_lines(
        work: Workspace, source: str, compiler: str, options: str, without_line: str) -> None:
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
    assert [gap["line"] for gap in work.report("waits")["gaps"]
            if "line of a wait" in gap["what"]] == [line_of(work.folder / source, without_line)]
