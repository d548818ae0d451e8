"""ct-instrument over files, folders and compilation databases."""
import json
import shutil
from pathlib import Path

import pytest

from workspace import INPUTS, RUNTIME, Workspace


def write_tree(work: Workspace) -> None:
    work.write("inc/size.h", "#define SIZE 3\n")
    work.write("src/main.c", "void *get(void);\nint main(void) {\n  return !get();\n}\n")
    work.write("src/sub dir/get.c", '#include <stdlib.h>\n#include "size.h"\n'
                                    "void *get(void) {\n  return malloc(SIZE);\n}\n")


def contents(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def build_and_run(work: Workspace, *link_options: str) -> None:
    objects = []
    for entry in json.loads((work.folder / "out" / "compile_commands.json").read_text()):
        work.run("env", "-C", entry["directory"], *entry["arguments"])
        objects.append(Path(entry["directory"], entry["arguments"][-1]))
    work.run("ct-cc", *link_options, "gcc", *objects)
    work.run("./a.out")


def test_output_builds_by_its_commands_and_by_hand(work: Workspace) -> None:
    write_tree(work)
    work.run("ct-instrument", ".", "-o", "out", "--memory", "--", "-Iinc", "-Wall", "-Werror")
    build_and_run(work, "--memory")
    assert [(leak["line"], leak["bytes"]) for leak in work.report("memory")["leaks"]] == [(4, 3)]
    work.run("cc", "-c", "out/src/main.c")
    work.run("ct-cc", "gcc", "main.o", "out/src/sub dir/get.c")
    work.run("./a.out")
    assert work.line_counts("src/sub dir/get.c")[4] == 1


def test_only_what_changed_is_redone(work: Workspace) -> None:
    def redone(*options: str, flag: str = "-O0") -> int:
        done = work.run("ct-instrument", ".", "-o", "out", *options, "--", "-Iinc", flag)
        return int(done.stdout.split()[1])

    write_tree(work)
    assert [redone(), redone()] == [2, 0]
    (work.folder / "src/main.c").touch()
    assert redone() == 0
    work.write("inc/size.h", "#define SIZE 4\n")
    assert redone() == 1
    work.write("src/sub dir/size.h", "#define SIZE 5\n")
    assert redone() == 1
    (work.folder / "out/src/main.c").unlink()
    assert redone() == 1
    assert redone(flag="-O2") == 2
    work.write("my.map", "get, ct_get, 3, 10\n")
    assert [redone("--map=my.map"), redone("--map=my.map")] == [2, 0]
    work.write("my.map", "get, ct_get, 3, 11\n")
    assert redone("--map=my.map") == 2
    (work.folder / "src/main.c").unlink()
    assert redone("--map=my.map") == 0
    assert not (work.folder / "out/src/main.c").exists()


def test_same_input_gives_the_same_bytes(work: Workspace) -> None:
    names = [work.write(f"u{n}.c", f"int f{n}(int a) {{ return a ? {n} : 1; }}\n").name
             for n in range(6)]
    results = []
    for jobs, order in ("-j1", names), ("-j4", names[::-1]):
        work.run("ct-instrument", "--calls", jobs, *order, "-o", "out")
        results.append((contents(work.folder / "out"), contents(work.folder / ".ct/units")))
        shutil.rmtree(work.folder / "out")
        shutil.rmtree(work.folder / ".ct")
    assert results[0] == results[1]


def test_compilation_database_with_two_configurations_and_assembly(work: Workspace) -> None:
    work.write("main.c", "int one(void), two(void);\nint main(void) { return one() + two() - 3; }")
    work.write("both.c", "int NAME(void) {\n  return VALUE;\n}\n")
    work.write("empty.s", '.section .note.GNU-stack,"",%progbits\n')
    commands = [("../main.c", "ct-cc --db x gcc -MD -Werror"), ("../empty.s", "gcc"),
                ("../both.c", "gcc -DNAME=one -DVALUE=1"),
                ("../both.c", "gcc -DNAME=two '-DVALUE=1 + 1'")]
    work.write("build/compile_commands.json", json.dumps([
        {"directory": str(work.folder / "build"), "file": file, "command": f"{cc} -c {file} -o x.o"}
        for file, cc in commands]))
    work.run("ct-instrument", "-p", "build", "-o", "out", "--probe=count", "--unit-table",
             "--exclude=main.c")
    assert {"both.c", "both.2.c", "main.c", "ct_units.c"} < contents(work.folder / "out").keys()
    build_and_run(work, "--unit-table")
    lcov = work.run("ct-report", "coverage", "--format=lcov", "run.ctc").stdout
    assert {"FNDA:1,one", "FNDA:1,two"} < set(lcov.splitlines())
    assert work.line_counts("main.c") == {}


def test_port_written_from_the_guide(work: Workspace) -> None:
    app = INPUTS / "pool_app"
    done = work.run("ct-instrument", app / "app.c", "-o", "out", "--coverage=none",
                    "--map", app / "ctrtosnamewrap.map", "--map",
                    work.write("extra.map", "\nunused, ct_unused, 3, 12\n"))
    assert done.stderr == f"{work.folder}/extra.map:2: note: 'unused' matches no call in the " \
                          "instrumented code\n"
    work.run("gcc", "out/app.c", app / "port.c", "-DTAG_DEST=CT_DEVICE_DRV", f"-I{RUNTIME}/include")
    work.write("run.tags", work.run("./a.out").stdout)
    report = work.report("memory", "run.tags")
    assert [(leak["line"], leak["bytes"]) for leak in report["leaks"]] == [(10, 24)]
    assert [(error["line"], error["kind"]) for error in report["errors"]] == [(11, "out-of-memory")]


def test_a_shipped_map_is_noted_only_if_nothing_in_it_matches(work: Workspace) -> None:
    work.write("a.c", "void vPortFree(void *);\nvoid f(void *p) { vPortFree(p); }\n")
    done = work.run("ct-instrument", "a.c", "-o", "out", "--map=freertos", "--map=mqx")
    [note] = done.stderr.splitlines()
    assert "mqx/ctrtosnamewrap.map: note: this map matches no call" in note


def test_unknown_compiler_needs_only_a_target(work: Workspace) -> None:
    work.write("vendor-cc", '#!/bin/sh\ncase "$*" in *-dM*) exit 1;; *-E*) exec gcc "$@";; esac\n'
                            'exec gcc -D__near= -std=c89 -pedantic-errors "$@"\n').chmod(0o755)
    work.write("a.c", "int main(void) {\n  __near int a = 0;\n  return a;\n}\n")
    command = ["ct-instrument", "a.c", "-o", "out", "--cc", "./vendor-cc", "--strict"]
    assert "give --target" in work.run(*command, status=2).stderr
    work.write("ct.yaml", "target: x86_64-linux-gnu\nkeywords: [__near]\n")
    work.run(*command)
    work.run("gcc", "-D__near=", "-c", "out/a.c", "out/ct_units.c")
    work.run("ct-cc", "--unit-table", "gcc", "a.o", "ct_units.o")
    work.run("./a.out")
    assert work.line_counts("a.c")[3] == 1


@pytest.mark.parametrize("arguments, message", [
    ("src -o src", "would overwrite"),
    ("src/a.c -o .", "src/a.c: error: the output would overwrite"),
    ("src/a.c -o link", "would overwrite"),
    ("src/a.c -o out --cc no-such-cc", "cannot find the compiler"),
    ("src/bad.c -o out", "src/bad.c:2:"),
    ("src/missing.c -o out", "src/missing.c: error: there is no such file"),
    ("src/a.c -o out --map bad.map", "bad.map:1:7: error: subtype 9"),
    ("src/a.c -o out --map unfit.map", "unfit.map:1"),
    ("src/a.c -o out --config bad.yaml", "did you mean 'probe'?"),
    ("-p bad.json -o out", "bad.json: error: this is not a compilation database"),
    ("src/a.c", "with -o")])
def test_bad_input_changes_nothing(work: Workspace, arguments: str, message: str) -> None:
    work.write("src/a.c", "void *get(int);\nvoid *f(void) { return get(1); }\n")
    work.write("src/bad.c", "\nint f(void) { return missing; }\n")
    work.write("bad.map", "f, w, 9, 10\n")
    work.write("unfit.map", "get, w, 3, 10, void *w(int, int, _ct_tag_t);\n")
    work.write("bad.yaml", "prob: flag\n")
    work.write("bad.json", '[{"file": "a.c"}]')
    (work.folder / "link").symlink_to(".")
    before = contents(work.folder)
    assert message in work.run("ct-instrument", *arguments.split(), status=2).stderr
    assert contents(work.folder) == before


def test_a_unit_that_stops_compiling_leaves_no_stale_output(work: Workspace) -> None:
    work.write("a.c", "int f(void) { return 1; }\n")
    work.run("ct-instrument", "a.c", "-o", "out")
    work.write("a.c", "int f(void) { return 1 }\n")
    work.run("ct-instrument", "a.c", "-o", "out", status=2)
    assert contents(work.folder / "out") == contents(work.folder / ".ct/units") == {}


def test_init_keeps_an_existing_file(work: Workspace) -> None:
    work.write("ct.yaml", "probe: bit\n")
    work.run("ct-instrument", "--init", status=2)
    assert (work.folder / "ct.yaml").read_text() == "probe: bit\n"
