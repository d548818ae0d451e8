"""--verify, with a stand-in compiler that spoils the instrumented object, and with real ones."""
import pytest

from compilers import NEW_CLANG, NEW_CLANGXX
from workspace import Workspace

SOURCE = "const int table[] = {1};\nint kept = 2;\nint get(int i) { return table[i] + kept; }\n"
SPOILERS = [
    ("s/^const int table/int table/", "'table' has moved from read-only data to initialised data"),
    ("s/^int kept = 2/int kept/", "'kept' has moved from initialised data to zeroed data"),
    ("s/^int get/static int get/", "'get' is no longer defined"),
    ("$a int extra = 1;", "'extra' is newly defined"),
    ("s/+ kept;/+ missing();/", "'missing' is a new undefined symbol"),
    ("$a __attribute__((constructor)) static void early(void) { kept++; }",
     "there is new start-up code, 'early'"),
]


def write_spoiling_compiler(work: Workspace, edit: str) -> None:
    work.write("a.c", SOURCE)
    work.write("cc", f"""#!/bin/sh
        for word; do case $word in *.i) grep -q ct_c "$word" && sed -i '{edit}' "$word";; esac; done
        exec gcc "$@"\n""").chmod(0o755)


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -flto"])
@pytest.mark.parametrize("edit, message", SPOILERS)
def test_difference_is_an_error_that_names_the_symbol(work: Workspace, edit: str, message: str,
                                                      flags: str) -> None:
    write_spoiling_compiler(work, edit)
    done = work.run("ct-cc", "--verify", "./cc", *flags.split(), "-c", "a.c", status=2)
    assert f"a.c: error: once it is instrumented, {message}" in done.stderr
    assert not (work.folder / "a.o").exists() and not list(work.folder.glob(".ct/units/*"))


@pytest.mark.parametrize("command, status", [
    ("ct-cc ./cc -c a.c", 0), ("ct-cc ./cc -Werror -c a.c", 2),
    ("ct-cc --all-warnings ./cc -c a.c", 2), ("ct-cc --verify=false ./cc -Werror -c a.c", 0),
    ("ct-instrument a.c -o out --cc ./cc", 0), ("ct-instrument --verify a.c -o out --cc ./cc", 2),
    ("ct-instrument a.c -o out --cc ./cc -- -Werror", 2)])
def test_is_on_wherever_the_original_is_compiled_in_full(work: Workspace, command: str,
                                                         status: int) -> None:
    write_spoiling_compiler(work, SPOILERS[0][0])
    assert ("'table'" in work.run(*command.split(), status=status).stderr) == (status == 2)


def test_call_that_only_the_optimiser_removed(work: Workspace) -> None:
    work.write("a.c", """void never_defined(void);
        __attribute__((noinline)) static int quiet(int n) { return n + 1; }
        static int (*const chosen)(int) = quiet;
        void f(int n) { if (chosen(n) != chosen(n)) never_defined(); }""")
    command = ["gcc", "-O2", "-Werror", "-c", "a.c"]
    assert "error: once it is instrumented, 'never_defined'" in work.run(
        "ct-cc", "--verify", *command, status=2).stderr
    assert "warning: once it is instrumented, 'never_defined'" in work.run("ct-cc", *command).stderr


def test_arm_that_a_constexpr_call_rules_out(work: Workspace) -> None:
    work.write("a.cpp", "namespace io { int locked(), plain(); }\n"
                        "constexpr bool locks() { return false; }\n"
                        "int put() { return locks() ? io::locked() : io::plain(); }\n")
    assert work.run("ct-cc", "--verify", "g++", "-c", "a.cpp").stderr == ""


def test_constructor_that_only_the_optimiser_ran(work: Workspace) -> None:
    work.write("a.cpp", "struct Pin { int n; Pin(int n) : n(n) {} };\nPin pin(3);\n")
    done = work.run("ct-cc", "--verify", NEW_CLANGXX, "-O2", "-c", "a.cpp")
    assert "warning: once it is instrumented, there is new start-up code" in done.stderr


@pytest.mark.parametrize("command", [
    "gcc -O2 -fsanitize=address,undefined", "gcc --coverage", "gcc -S", "gcc -O2 -fcommon -fPIC",
    f"{NEW_CLANG} -O1 -fsanitize=address", f"{NEW_CLANG} -O2 -flto", "tcc",
    f"{NEW_CLANG} -fprofile-instr-generate -fcoverage-mapping", "avr-gcc -mmcu=atmega328p -Os",
    "arm-none-eabi-gcc -mcpu=cortex-m0 -Os -fdata-sections -fexceptions", "powerpc-linux-gnu-gcc"])
def test_sound_build_draws_nothing(work: Workspace, command: str) -> None:
    work.write("a.c", "#include <stdlib.h>\nint tentative;\nvoid *(*take)(size_t) = malloc;\n"
                      "void *f(int n) { static int calls; return n && calls++ ? malloc(n) : 0; }\n")
    assert work.run("ct-cc", "--verify", "--calls", "--memory", "--coverage=mcdc",
                    *command.split(), "-c", "a.c").stderr == ""
