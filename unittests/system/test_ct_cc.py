"""ct-cc in front of real compilers: it must do all that the compiler alone would."""
import re
from pathlib import Path

import pytest

from workspace import Workspace

COMPILERS = ["gcc", "clang-19"]
MAIN = """int twice(int);
int main(int argc, char **argv) {
  if (argc > 5)
    return argv[0][0];
  return twice(argc) - 2;
}
"""
TWICE = "int twice(int n) {\n  return 2 * n;\n}\n"


def reported_files(work: Workspace, *arguments: str) -> list[str]:
    return sorted(file["path"] for file in work.report("coverage", *arguments)["files"])


@pytest.mark.parametrize("compiler", [*COMPILERS, "tcc"])
def test_separate_compiles_and_link(work: Workspace, compiler: str) -> None:
    work.write("my src/main.c", MAIN)
    work.write("my src/twice.c", TWICE)
    work.run("ct-cc", compiler, "-c", "my src/main.c", "my src/twice.c")
    work.run("ct-cc", compiler, "main.o", "twice.o", "-o", "my program")
    work.run("./my program")
    assert reported_files(work) == ["my src/main.c", "my src/twice.c"]
    assert work.line_counts("main.c").items() >= {(3, 1), (4, 0), (5, 1)}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_response_file_forced_include_language_and_assembly(work: Workspace, compiler: str) -> None:
    work.write("main.txt", "int main(void) {\n  struct forced f = {0};\n"
                           "  return value != VALUE || f.x || sizeof TEXT != 4;\n}\n")
    work.write("forced.h", "#ifndef __ASSEMBLER__\nstruct forced { int x; };\nextern int value;\n"
                           "#endif\n")
    work.write("value.S", ".data\n.globl value\nvalue: .long VALUE\n"
                          '.section .note.GNU-stack,"",%progbits\n')
    work.write("flags", "-DVALUE=7 '-DTEXT=\"a b\"'\n-include forced.h -Wall -Werror")
    work.run("ct-cc", compiler, "@flags", "-x", "c", "main.txt", "-x", "none", "value.S")
    work.run("./a.out")
    assert work.line_counts("main.txt")[3] == 1


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flags, file", [
    ("-MD", "a.d"), ("-MMD -MP -o o/x$.o", "o/x$.d"), ("-MD -MF deps -MT t -o o/x.o", "deps"),
    ("-Wp,-MMD,deps -o o/x.o", "deps")])
def test_dependency_file_is_the_compilers(work: Workspace, compiler: str, flags: str,
                                          file: str) -> None:
    work.write("src/a.c", '#include <stddef.h>\n#include "a b.h"\n' + TWICE)
    work.write("src/a b.h", "")
    (work.folder / "o").mkdir()
    command = [compiler, "-c", "src/a.c", *flags.split()]
    work.run(*command)
    expected = (work.folder / file).read_text()
    (work.folder / file).unlink()
    work.run("ct-cc", *command)
    assert (work.folder / file).read_text() == expected


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("flags, source", [
    ("-Wall", "#warning once\nint f(int a) {\n  int unused;\n  if (a = 2) return 1;\n  return 0;}"),
    ("-Wall -Werror", "int f(void) { int unused; return 0; }\n"),
    ("-O2 -Wall -Werror", "int f(int i) { int a[2] = {0}; return i == 5 ? a[i] : 0; }\n"),
    ("-Werror -Wframe-larger-than=64", "void g(char *);\nvoid f(void) { char a[999]; g(a); }\n"),
    ("-std=c89 -pedantic -Wall -Wextra -Wunused-macros -Werror",
     "#define SAME(a) ((a) == (a))\n#include <stdio.h>\nint f(int a) { return SAME(a + 0.5); }\n"),
    ("-Werror -lm", "int f(void) { return 0; }\n"),
    ("", "#undef linux\nint f(int linux) { return linux; }\n"),
    ("", "int f(void) { return missing; }\n"),
    ("", '#include "missing.h"\n'),
    ("-P", "int f(void) { return 0; }\n"),
])
def test_messages_and_status_are_the_compilers(work: Workspace, compiler: str, flags: str,
                                               source: str) -> None:
    work.write("a.c", source)
    plain = work.run(compiler, *flags.split(), "-c", "a.c", "-o", "plain.o", status=None)
    ours = work.run("ct-cc", compiler, *flags.split(), "-c", "a.c", status=plain.returncode)
    assert ours.stderr == plain.stderr
    assert (work.folder / "a.o").exists() == (plain.returncode == 0)
    assert (work.folder / ".ct").exists() == (plain.returncode == 0)


def test_assembler_error_is_the_users(work: Workspace) -> None:
    work.write("a.c", 'void f(void) {\n  __asm__("nonsense");\n}\n')
    assert "a.c:2: Error" in work.run("ct-cc", "gcc", "-c", "a.c", status=1).stderr
    assert not list(work.folder.glob(".ct/units/*"))


@pytest.mark.parametrize("compiler", COMPILERS)
def test_objects_are_reproducible_and_name_the_original(work: Workspace, compiler: str) -> None:
    work.write("src/a.c", "\n\n" + TWICE)
    for name in "one.o", "two.o":
        work.run("ct-cc", compiler, "-g", "-c", "src/a.c", "-o", name)
    assert (work.folder / "one.o").read_bytes() == (work.folder / "two.o").read_bytes()
    assert work.run("addr2line", "-e", "one.o", "0").stdout == f"{work.folder}/src/a.c:3\n"


@pytest.mark.parametrize("command", [
    "gcc", "gcc -m32", "gcc -funsigned-char -fshort-enums -fshort-wchar", "gcc -fpack-struct=2",
    "clang-19 --target=thumbv6m-none-eabi", "arm-none-eabi-gcc",
    "arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -fno-short-enums",
    "arm-none-eabi-gcc -mcpu=cortex-m33 -mbig-endian", "arm-linux-gnueabihf-gcc",
    "powerpc-linux-gnu-gcc", "riscv64-unknown-elf-gcc", "avr-gcc -mmcu=atmega328p",
    "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32"])
def test_types_are_read_as_the_compiler_sees_them(work: Workspace, command: str) -> None:
    facts = ["sizeof(int)", "sizeof(long)", "sizeof(void *)", "sizeof(long double)",
             "sizeof(enum e)", "sizeof(struct s)", "sizeof(L'x')", "((char)-1 < 0)"]
    types = "enum e { A };\nstruct s { char c; double d; };\n"
    work.write("ask.c", types + "".join(
        f'void f{n}(void) {{ __asm__("# size %0" : : "n"({fact})); }}\n'
        for n, fact in enumerate(facts)))
    ask = command.replace("clang-19", "clang-19 -fno-integrated-as").split()
    answers = re.findall(r"size [$#]?(\d+)", work.run(*ask, "-S", "-o-", "ask.c").stdout)
    assert len(answers) == len(facts)
    work.write("a.c", types + "".join(f"void f{n}(void) {{ char a[{fact} == {value} ? 1 : -1]; }}\n"
                                      for n, (fact, value) in enumerate(zip(facts, answers))))
    assert work.run("ct-cc", "--strict", *command.split(), "-c", "a.c").stderr == ""


def test_recursive_make_shares_one_database(work: Workspace) -> None:
    names = [f"f{n}" for n in range(6)]
    for name in names:
        work.write(f"lib/{name}.c", f"#include <stdlib.h>\nvoid *{name}(void) {{\n"
                                    f"  return malloc({name[1]} + 1);\n}}\n")
    work.write("lib/Makefile", "lib.a: $(patsubst %.c,%.o,$(wildcard *.c))\n\tar rc $@ $^\n")
    work.write("main.c", "".join(f"void *{name}(void);\n" for name in names) +
               f"int main(void) {{ return !({' && '.join(name + '()' for name in names[1:])}); }}")
    work.write("Makefile", "main: main.o lib/lib.a\nlib/lib.a:\n\t$(MAKE) -C lib\n")
    work.run("make", "-j6", "CC=ct-cc --memory gcc", MAKELEVEL="0")
    work.run("./main")
    assert {Path(leak["file"]).name: leak["bytes"] for leak in work.report("memory")["leaks"]} == {
        f"f{n}.c": n + 1 for n in range(1, 6)}
    assert work.line_counts("lib/f0.c")[3] == 0


def test_configure_tests_and_removed_sources_stay_out_of_reports(work: Workspace) -> None:
    for name in "conftest.c", "try123.c":
        work.write(name, "int main(void) { return 0; }\n")
        work.run("ct-cc", "gcc", name, "-o", "try")
    (work.folder / "try123.c").unlink()
    assert work.run("ct-cc", "gcc", "--version").stdout == work.run("gcc", "--version").stdout
    assert "twice" in work.run("ct-cc", "gcc", "-E", work.write("twice.c", TWICE)).stdout
    work.run("ct-cc", "gcc", work.write("main.c", MAIN), "twice.c")
    work.run("./a.out")
    assert reported_files(work) == ["main.c", "twice.c"]


def test_project_file_chooses_files_levels_and_exemptions(work: Workspace) -> None:
    work.write("ct.yaml", "exclude: tests\nprobe: count\nrules:\n- {function: both, coverage: mcdc}"
                          "\nexemptions:\n- {function: never, reason: spare}\n")
    work.write("lib.h", "static int both(int a, int b) {\n  return a && b;\n}\n"
                        "static inline int never(void) {\n  return 1;\n}\n")
    work.write("tests/a.c", '#include "ct.h"\n#include "../lib.h"\n'
                            "int main(void) { return both(1, 1) - both(0, 1) - 1; }\n")
    work.run("sh", "-c", "cd tests && ct-cc gcc a.c")
    work.run("tests/a.out")
    [file] = work.report("coverage")["files"]
    assert file["path"] == "lib.h"
    assert [c["shown"] for c in file["decisions"][0]["conditions"]] == [True, False]
    assert work.line_counts("lib.h")[2] == 2
    assert "spare" in work.run("ct-report", "coverage", "--format", "json", "run.ctc").stdout


@pytest.mark.parametrize("probe", ["flag", "tag"])
def test_skip_covered_builds_add_up(work: Workspace, probe: str) -> None:
    build = [f"--probe={probe}", "gcc", work.write("main.c", MAIN), work.write("twice.c", TWICE)]
    work.run("ct-cc", *build)
    work.run("./a.out", CT_CAPTURE="first.ctc")
    work.run("./a.out", CT_CAPTURE="again.ctc")
    work.run("ct-cc", "--skip-covered", "first.ctc", "again.ctc", *build)
    work.run("./a.out", CT_CAPTURE="same.ctc")
    work.run("./a.out", *"12345", status=ord("."))
    assert not work.line_counts("main.c", "same.ctc").get(5)
    assert work.line_counts("main.c", "first.ctc", "run.ctc").items() >= {(4, 1), (5, 1)}
    refusal = work.run("ct-cc", "--db=other", "--skip-covered=run.ctc", *build, status=2)
    assert "run.ctc: error: no unit of this capture" in refusal.stderr


def test_unit_table_lists_objects_and_archive_members(work: Workspace) -> None:
    cc = ["ct-cc", "--unit-table", "gcc"]
    work.run(*cc, "-c", work.write("twice.c", TWICE), work.write("spare.c", "void spare(void) {}"))
    work.run("ar", "rc", "libmine.a", "twice.o", "spare.o")
    work.run(*cc, work.write("main.c", MAIN), "-L.", "-lmine")
    work.run("./a.out")
    assert work.line_counts("twice.c")[2] == 1


def test_builds_in_different_folders_merge(work: Workspace) -> None:
    for folder, arguments in ("one", ""), ("deep/two", "1 2 3 4 5"):
        work.write(f"{folder}/src/main.c", MAIN)
        work.write(f"{folder}/lib/twice.c", TWICE)
        work.run("sh", "-c", f"mkdir {folder}/build && cd {folder}/build && ct-cc gcc ../src/main.c"
                 f" $PWD/../lib/twice.c && CT_CAPTURE=run.ctc ./a.out {arguments}", status=None)
    assert work.line_counts("src/main.c", "--db", "one/build/.ct", "one/build/run.ctc",
                            "deep/two/build/run.ctc").items() >= {(4, 1), (5, 1)}


@pytest.mark.parametrize("arguments, message", [
    ("no-such-cc -c a.c", "cannot find the compiler 'no-such-cc'"),
    ("--probe=counter gcc -c a.c", "--probe: 'counter' is not one of flag,"),
    ("--memry gcc -c a.c", "--memory"),
    ("--part 3/2 gcc -c a.c", "K from 1 to N"),
    ("--map freertoss gcc -c a.c", "the shipped maps are cmsis-rtos2, freertos,"),
    ("--memory", "name a compiler")])
def test_bad_usage(work: Workspace, arguments: str, message: str) -> None:
    work.write("a.c", TWICE)
    assert message in work.run("ct-cc", *arguments.split(), status=2).stderr
    assert [path.name for path in work.folder.iterdir()] == ["a.c"]


@pytest.mark.parametrize("tool", ["ct-cc", "ct-instrument"])
def test_help_is_short_and_has_an_example(work: Workspace, tool: str) -> None:
    text = work.run(tool, "--help").stdout
    assert "--coverage" in text and "gcc" in text and len(text.splitlines()) < 60
    assert re.fullmatch(rf"{tool} \d+\.\d+\.\d+\n", work.run(tool, "--version").stdout)
