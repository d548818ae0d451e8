"""Every source and every function is measured, or is named with the reason why not."""
import json
import os
import shlex

import pytest

from compilers import NEW_CLANG, NEW_GXX, needs_new_gcc
from workspace import Workspace

MAIN = "int level(void);\nint main(void) { return level(); }\n"
LEVEL = ("static volatile int now;\nint level(void) {\n  if (now > 1)\n    return 1;\n"
         "  return 0;\n}\n")
GAUGE = ("#pragma once\n#include <stdlib.h>\nstatic inline int scale(int raw) {\n  if (raw < 0)\n"
         "    return -1;\n  return abs(raw) * 2;\n}\n")
USES_GAUGE = '#include "gauge.h"\nint main(void) { return scale(2) - 4; }\n'


def statements(work: Workspace) -> dict[str, str]:
    totals = {file["path"]: file["totals"] for file in work.report("coverage")["files"]}
    return {path: "{covered}/{total}".format(**each["statement"]) if "statement" in each else "none"
            for path, each in totals.items()}


def link_and_run(work: Workspace) -> None:
    work.run("ct-cc", "gcc", work.write("main.c", MAIN), "level.o")
    work.run("./a.out")


@pytest.mark.parametrize("compiler, options", [
    ("gcc", "--define-macro X=1 --include-directory board"),
    ("gcc", "--define-macro=X=1 --include-directory-after board -dumpbase other.c"),
    ("gcc", "--def X=1 -Iboard"),
    ("gcc", "-Wp,-MD,level.d,-DX=1,-Iboard"),
    ("gcc", "-DX=1 -Iboard unused.o"),
    (NEW_CLANG, "--define-macro X=1 -iwithsysroot nowhere --include-directory board")])
def test_any_spelling_of_an_option(work: Workspace, compiler: str, options: str) -> None:
    work.write("board/config.h", "#if X != 1\n#error\n#endif\n")
    work.write("unused.o", "")
    work.write("level.c", '#include "config.h"\n' + LEVEL)
    work.run("ct-cc", "--strict", compiler, *options.split(), "-c", "level.c", "-o", "level.o")
    assert (work.folder / "level.d").exists() == ("-MD" in options)
    link_and_run(work)
    assert statements(work) == {"level.c": "2/3", "main.c": "1/1"}


REFUSES_PROBES = ('#!/bin/sh\nfor word; do case $word in *.i) echo "error: no" >&2; exit 1;; esac;'
                  ' done\nexec gcc "$@"\n')
LACKS_E = '#!/bin/sh\ncase "$*" in *-E*level.c*) echo "error: no" >&2; exit 1;; esac\nexec gcc "$@"'


@pytest.mark.parametrize("command, reason", [
    ("{} gcc -x c -c - -o level.o < level.c", "it comes from a stream"),
    ("{} gcc -x c -c <(cat level.c) -o level.o", "it comes from a stream"),
    ("{} ./refuses-probes -c level.c", "it does not compile once it is instrumented (error: no)"),
    ("{} ./lacks-e -c level.c", "-E fails on it: error: no"),
    ("{} gcc --imac empty.h -c level.c -o level.o", "has an option that is not known here")])
def test_source_without_probes_is_recorded(work: Workspace, command: str, reason: str) -> None:
    work.write("level.c", LEVEL)
    work.write("empty.h", "")
    work.write("refuses-probes", REFUSES_PROBES).chmod(0o755)
    work.write("lacks-e", LACKS_E).chmod(0o755)
    assert reason in work.run("bash", "-c", command.format("ct-cc --strict"), status=2).stderr
    assert not (work.folder / "level.o").exists()
    warning = work.run("bash", "-c", command.format("ct-cc")).stderr
    assert "warning: this source is built without probes" in warning and reason in warning
    link_and_run(work)
    assert reason in json.dumps(work.report("coverage"))
    work.run("ct-report", "coverage", "--fail-under", "function=100", "run.ctc", status=1)


def test_excluded_source_is_recorded_without_a_warning(work: Workspace) -> None:
    work.write("level.c", LEVEL)
    assert work.run("ct-cc", "--strict", "--exclude=level.c", "gcc", "-c", "level.c").stderr == ""
    link_and_run(work)
    assert [(gap["kind"], gap["file"]) for gap in work.report("coverage")["gaps"]] == [
        ("excluded", "level.c")]
    assert statements(work) == {"main.c": "1/1"}


@pytest.mark.parametrize("name", ['a"b.c', "a\\b.c", "a b'$c.c", "größe.c", "ct_driver.c"])
def test_source_of_any_name(work: Workspace, name: str) -> None:
    work.run("ct-cc", "--strict", "gcc", "-c", work.write(name, LEVEL).name, "-o", "level.o")
    link_and_run(work)
    assert statements(work)[name] == "2/3"


def test_header_named_like_one_of_the_runtime(work: Workspace) -> None:
    work.write("ct_clock.h", "static int ticks(void) { return 0; }\n")
    work.write("main.c", '#include "ct_clock.h"\nint main(void) { return ticks(); }\n')
    work.run("ct-cc", "gcc", "main.c")
    work.run("./a.out")
    assert statements(work) == {"ct_clock.h": "1/1", "main.c": "1/1"}


@needs_new_gcc
def test_flags_that_cmake_adds_for_modules(work: Workspace) -> None:
    work.write("main.modmap", "$root .\n")
    work.write("main.cpp", "int main(int argc, char **) { return argc > 1 ? 1 : 0; }\n")
    work.write("part.cpp", "export module part;\nexport int one() { return 1; }\n")
    flags = ("-std=gnu++20 -MD -MT main.o -MF main.o.d -fmodules-ts -fmodule-mapper=main.modmap -MD"
             " -fdeps-format=p1689r5 -x c++ -o main.o -c main.cpp")
    work.run("ct-cc", "--strict", NEW_GXX, *flags.split())
    assert "main.cpp" in (work.folder / "main.o.d").read_text()
    done = work.run("ct-cc", NEW_GXX, "-std=gnu++20", "-fmodules-ts", "-c", "part.cpp")
    assert "part.cpp: warning: this source is built without probes" in done.stderr
    work.run("ct-cc", NEW_GXX, "main.o", "part.o")
    work.run("./a.out")
    assert statements(work) == {"main.cpp": "1/1", "part.cpp": "none"}


def test_functions_after_an_unknown_keyword_are_named(work: Workspace) -> None:
    work.write("cc", '#!/bin/sh\nfor word; do case $word in *.[ci]) case "$*" in *-E*) ;; *)\n'
               'sed "s/interrupt 1//" "$word" > "$word.$$.c"; set -- $(echo "$*" |'
               ' sed "s|$word|$word.$$.c|");; esac;; esac; done\nexec gcc "$@"\n').chmod(0o755)
    work.write("level.c", LEVEL + "void isr(void) interrupt 1 { now++; }\n"
                                  "int after(void) { return 1; }\nint last(void) { return 2; }\n")
    warnings = work.run("ct-cc", "./cc", "-c", "level.c", "-o", "level.o").stderr
    link_and_run(work)
    report = work.run("ct-report", "coverage", "run.ctc").stdout
    for name in "isr", "after", "last":
        assert f"'{name}' is not instrumented" in warnings and name in report


@pytest.mark.parametrize("compiler", ["gcc", NEW_CLANG])
def test_header_that_cmake_precompiles(work: Workspace, compiler: str) -> None:
    work.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(gauge C)\n"
               "add_executable(app main.c)\n"
               "target_precompile_headers(app PRIVATE gauge.h <byteswap.h>)\n")
    work.write("gauge.h", GAUGE)
    work.write("main.c", USES_GAUGE)
    work.run("cmake", "-GNinja", "-B", "build", f"-DCMAKE_C_COMPILER={compiler}",
             "-DCMAKE_C_COMPILER_LAUNCHER=ct-cc;--strict", "-DCMAKE_C_LINKER_LAUNCHER=ct-cc")
    work.run("ninja", "-C", "build")
    work.run("build/app")
    (work.folder / ".ct").symlink_to("build/.ct")
    assert statements(work) == {"gauge.h": "2/3", "main.c": "1/1"}


def test_header_that_clang_gets_only_as_a_pch(work: Workspace) -> None:
    work.write("gauge.h", GAUGE)
    work.write("main.c", USES_GAUGE.split("\n")[1])
    work.run("ct-cc", NEW_CLANG, "-x", "c-header", "gauge.h", "-o", "gauge.pch")
    work.run("ct-cc", "--strict", NEW_CLANG, "-include-pch", "gauge.pch", "main.c")
    work.run("./a.out")
    assert statements(work) == {"gauge.h": "2/3", "main.c": "1/1"}


@pytest.mark.parametrize("settings, measured", [
    ("", False), ("include: [main.c, sdk]", True), ('include: [main.c, "*.h", include]', True),
    ("rules: [{path: sdk/gauge.h, exclude: false}]", True),
    ("include: [main.c, sdk]\nexclude: gauge.h", False)])
def test_system_header_that_the_settings_name(work: Workspace, settings: str,
                                              measured: bool) -> None:
    work.write("ct.yaml", settings)
    work.write("sdk/gauge.h", GAUGE)
    work.run("ct-cc", "--strict", "gcc", "-O2", "-isystem", "sdk", work.write("main.c", USES_GAUGE))
    work.run("./a.out")
    assert statements(work) == {"main.c": "1/1", **({"sdk/gauge.h": "2/3"} if measured else {})}


@pytest.mark.parametrize("compiler", ["gcc", NEW_CLANG])
def test_code_that_only_a_system_header_uses(work: Workspace, compiler: str) -> None:
    work.write("sdk/sdk.h", '#include "gauge.h"\n'
                            "static inline int send(int x) { return hook(x) + scale(x); }\n")
    work.write("config/gauge.h", GAUGE)
    work.write("main.c", "static inline int hook(int x) { return x; }\n#include <sdk.h>\n"
                         "int main(void) { return send(0); }\n")
    work.run("ct-cc", "--strict", compiler, "-isystem", "sdk", "-Iconfig", "main.c")
    work.run("./a.out")
    assert statements(work) == {"config/gauge.h": "2/3", "main.c": "2/2"}


def test_file_is_one_whatever_link_leads_to_it(work: Workspace) -> None:
    work.write("lib/deep/gauge.h", GAUGE)
    work.write("lib/level.c", '#include "deep/gauge.h"\nint level(void) { return scale(-1) + 1; }')
    work.write("src/main.c", '#include "../linked/../deep/gauge.h"\nint level(void);\n'
                             "int main(void) { return level() + scale(0); }\n")
    (work.folder / "linked").symlink_to("lib/deep")
    (work.folder / "src/deep").symlink_to("../lib/deep")
    (work.folder / "src/level.c").symlink_to("../lib/level.c")
    (work.folder / "here").symlink_to(".")
    work.write("ct.yaml", "include: [src, deep]\n")
    work.run("ct-cc", "--root=here", "gcc", "here/src/main.c", "src/level.c")
    work.run("./a.out")
    assert statements(work) == {"lib/deep/gauge.h": "3/3", "lib/level.c": "1/1",
                                "src/main.c": "1/1"}


@pytest.mark.parametrize("test, header", [
    ('__has_include("local.h")', "src/local.h"), ("HAS(<cfg/local.h>)", "inc/cfg/local.h"),
    ("__has_include(NAMED)", "inc/named.h")])
def test_header_that_appears_redoes_the_source(work: Workspace, test: str, header: str) -> None:
    work.write("src/main.c", f"#define HAS(x) __has_include(x)\n#if {test}\nint found;\n#endif\n")
    command = ["ct-instrument", "src", "-o", "out", "--", "-Iinc", '-DNAMED="named.h"']
    work.run(*command)
    assert "1 unchanged" in work.run(*command).stdout
    work.write(header, "")
    work.run(*command)
    assert "int found" in (work.folder / "out/src/main.c").read_text()


@pytest.mark.parametrize("damage", [b"", b"#define __GNUC__ 12\n", b"\x7fELF\0\1"])
def test_damaged_cache_is_mended(work: Workspace, damage: bytes) -> None:
    work.write("level.c", LEVEL)
    command = ["ct-cc", "--strict", "gcc", work.write("main.c", MAIN), "level.c"]
    work.run(*command, CT_CACHE_DIR="cache")
    for folder, _, names in os.walk(work.folder / "cache"):
        for name in names:
            if not name.endswith(".sum"):
                work.write(f"{folder}/{name}", damage)
    work.run(*command, CT_CACHE_DIR="cache")
    work.run("./a.out")
    assert statements(work) == {"level.c": "2/3", "main.c": "1/1"}


def limited(kibibytes: int, *command: str) -> list[str]:
    return ["sh", "-c", f"ulimit -v {kibibytes} && exec {shlex.join(command)}"]


def test_builds_under_a_limit_on_address_space(work: Workspace) -> None:
    work.write("level.c", LEVEL)
    work.run(*limited(1_000_000, "ct-instrument", "--strict", "level.c", "-o", "out"))
    work.run(*limited(1_000_000, "ct-cc", "--strict", "gcc", "-c", "level.c"))
    link_and_run(work)
    assert statements(work)["level.c"] == "2/3"


@pytest.mark.parametrize("body, message", [
    ("return " + "!" * 400_000 + "n;", "ran out of stack"),
    ("n += 2;\n" * 3_000_000 + "return n;", "out of memory")], ids=["stack", "heap"])
def test_too_small_a_limit_is_said(work: Workspace, body: str, message: str) -> None:
    work.write("cc", '#!/bin/sh\ncase "$*" in *-fsyntax-only*|*-c*) exit;; esac\nexec gcc "$@"'
               ).chmod(0o755)
    work.write("a.c", f"int f(int n) {{\n{body}\n}}\n")
    done = work.run(*limited(600_000, "ct-cc", "--strict", "./cc", "-c", "a.c"), status=2)
    assert message in done.stderr
