"""Builds for the 8051 and the STM8 with SDCC, and runs the programs in its simulators."""
import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from targets import RAM_SEED
from workspace import INPUTS, RUNTIME, Workspace, line_of

SOURCES = INPUTS / "sdcc"
EVENTS = ("-DTAG_DEST=CT_DEVICE_DRV", "-DCT_BUFFER_BYTES=1024")


@dataclass(frozen=True)
class Chip:
    port: str
    simulator: tuple[str, ...]
    handlers: str
    prints: str


MCS51 = Chip("mcs51", ("s51", "-t", "8052", "-I", "if=xram[0xffff],out=console.log"),
             "void timer(void) __interrupt(1) __using(1)", "00px660")
STM8 = Chip("stm8", ("sstm8", "-I", "if=rom[0x7fff],out=console.log"),
            "void on_trap(void) __trap", "160")


def build_board(work: Workspace, chip: Chip, sdcc: list[str], parts: str) -> None:
    """Makes board.rel and ct.lib."""
    work.run(*sdcc, f"-I{RUNTIME}/include", f"-DHANDLER={chip.handlers}", "-c", SOURCES / "board.c")
    names = f"dump frame text {parts}".split()
    for part in names:
        done = work.run(*sdcc, f"-I{RUNTIME}/ports/{chip.port}", *EVENTS, "-c",
                        RUNTIME / "src" / f"ct_{part}.c")
        assert not done.stderr
    work.run("sdar", "-rc", "ct.lib", *(f"ct_{part}.rel" for part in names))


def simulate(work: Workspace, chip: Chip, image: str) -> str:
    """The first line that the program prints."""
    commands = work.write("commands", "run\nquit\n")
    done = work.run("sh", "-c", f'exec "$@" < {commands.name}', "-", *chip.simulator,
                    "-R", str(RAM_SEED), image, timeout=20)
    assert "overflow" not in done.stdout.lower()
    return (work.folder / "console.log").read_text().split("\n")[0]


def check_hits(work: Workspace, source: Path, most: int) -> None:
    hits = {number: min(int(found.group(1)), most)
            for number, line in enumerate(source.read_text().split("\n"), 1)
            if (found := re.search(r"HITS: (\d+)", line))}
    counts = work.line_counts(source.name, "console.log")
    assert {line: counts.get(line) for line in hits} == hits


@pytest.mark.parametrize("chip, flags, options", [
    (MCS51, "--model-small", "--coverage=mcdc --probe=flag"),
    (MCS51, "--model-small --stack-auto", "--coverage=statement --probe=bit"),
    (MCS51, "--model-medium", "--coverage=decision --probe=count --counter-section=xdata"),
    (MCS51, "--model-large", "--coverage=mcdc --probe=atomic"),
    (STM8, "--model-large", "--coverage=mcdc --probe=atomic"),
], ids=lambda value: getattr(value, "port", value))
def test_coverage(work: Workspace, chip: Chip, flags: str, options: str) -> None:
    sdcc, source = ["sdcc", f"-m{chip.port}", *flags.split()], SOURCES / f"{chip.port}.c"
    build_board(work, chip, sdcc, "counters")
    work.run("ct-cc", "--strict", *options.split(), *sdcc, "-c", source, "-o", "app.rel")
    work.run("ct-cc", *sdcc, "board.rel", "app.rel", "ct.lib")
    assert simulate(work, chip, "board.ihx") == chip.prints
    check_hits(work, source, 1 if "flag" in options or "bit" in options else 99)
    [file] = work.report("coverage", "console.log")["files"]
    assert [f["name"] for f in file["functions"] if f["status"] == "unmeasured"] == ["doubled"]


@pytest.mark.parametrize("chip, flags, options", [
    (MCS51, "--model-large", "--calls --probe=tag"),
    (STM8, "--max-allocs-per-node 100", "--calls --probe=tag --memory"),
], ids=lambda value: getattr(value, "port", value))
def test_events(work: Workspace, chip: Chip, flags: str, options: str) -> None:
    sdcc, source = ["sdcc", f"-m{chip.port}", *flags.split()], SOURCES / f"{chip.port}.c"
    build_board(work, chip, sdcc, "hooks recorder" + " malloc" * (chip is STM8))
    work.run("ct-cc", "--strict", *options.split(), *sdcc, "-c", source, "-o", "app.rel")
    work.run("ct-cc", *sdcc, "board.rel", "app.rel", "ct.lib")
    assert simulate(work, chip, "board.ihx") == chip.prints
    check_hits(work, source, 99)
    calls = {f["name"]: f["calls"] for f in work.report("profile", "console.log")["functions"]}
    assert calls["chosen"] == 3
    if chip is STM8:
        [leak] = work.report("memory", "console.log")["leaks"]
        assert (leak["line"], leak["bytes"]) == (line_of(source, "LEAK"), 5)


def test_units_in_libraries_and_from_ct_instrument(work: Workspace) -> None:
    build_board(work, MCS51, ["sdcc"], "")
    work.write("test.c", "void a(void); void b(void); void timer(void) __interrupt 1 __using 1 {}\n"
                         "void test(void) { a(); b(); }\n")
    for name in "ab":
        work.write(f"{name}.c", f"char {name}_ran;\nvoid {name}(void) {{ {name}_ran = 1; }}\n")

    def functions_run() -> list[str]:
        simulate(work, MCS51, "board.ihx")
        return [f["name"] for file in work.report("coverage", "console.log")["files"]
                for f in file["functions"] if f["count"]]

    work.write("lib/listed.lib", "b\n")
    for name, folder in (("test", "./"), ("a", "lib/"), ("b", "lib/")):
        work.run("ct-cc", "sdcc", "-c", f"{name}.c", "-o", folder)
    work.run("sdar", "-rc", "lib/packed.lib", "lib/a.rel")
    work.run("ct-cc", "sdcc", "board.rel", "test.rel", "-L", "lib", "-l", "packed", "listed.lib",
             "ct.lib")
    assert functions_run() == ["a", "b", "test"]

    work.run("rm", "-r", ".ct")
    work.run("ct-instrument", "a.c", "b.c", "test.c", "-o", "out", "--cc", "sdcc", "--", "--Werror")
    commands = json.loads((work.folder / "out/compile_commands.json").read_text())
    for command in commands:
        assert not work.run(*command["arguments"]).stderr
    work.run("sdcc", "board.rel", *(command["arguments"][-1] for command in commands), "ct.lib")
    assert functions_run() == ["a", "b", "test"]


@pytest.mark.parametrize("arguments", [
    "-c src/my-app.c",
    "-c src/my-app.c -o o/ -MMD --debug --codeseg APP --xram-size 256",
    "-S src/my-app.c -o o/ -MD -Wp,-DUNUSED,-MP",
    "-c src/my-app.c src/other.c -oo/x.rel -Wp-MMD,o/own.d",
    "src/my-app.c --code-loc 0x100 -MMD --debug",
    "-mstm8 --out-fmt-elf src/my-app.c -o o/p.elf -MMD",
    "-c src/my-app.c --Werror",
    "-c src/my-app.c -D BROKEN --use-stdout",
])
def test_a_build_leaves_and_says_what_the_plain_one_does(work: Workspace, arguments: str) -> None:
    def outcome(name: str, *wrapper: str) -> object:
        place = Workspace(work.folder / name)
        place.write("o/.keep", "")
        place.write("src/other.c", "")
        place.write("src/my-app.c", "#include <stdint.h>\n#ifdef BROKEN\nint x = y;\n#endif\n"
                    "#undef SDCC\nint SDCC;\nvoid main(void) { int unused; if (SDCC) SDCC++; }\n")
        done = place.run(*wrapper, "sdcc", *arguments.split(), status=None)
        files = {str(path.relative_to(place.folder)): path for path in place.folder.rglob("*.*")}
        texts = {name: path.read_text() if path.suffix == ".d" else
                 re.findall(rb"^M .*|\.module .*", path.read_bytes(), re.M)
                 for name, path in files.items() if path.suffix in (".d", ".rel", ".asm")}
        return done.returncode, done.stdout, done.stderr, sorted(files), texts

    assert outcome("probed", "ct-cc", "--db", str(work.folder / "db")) == outcome("plain")


@pytest.mark.parametrize("option, status, message", [
    ("--memory", 2, "memory cannot be tracked on this chip"),
    ("--calls=switchable", 2, "switchable"),
    ("--counter-section=xram", 0, "knows only data, idata, pdata, xdata"),
    ("--probe=count", 0, "'banked' is not instrumented: a call would overwrite register bank 0"),
])
def test_what_cannot_work_is_named(work: Workspace, option: str, status: int, message: str) -> None:
    work.write("a.c", "char n;\nvoid f(void) { n++; }\nvoid banked(void) __using(1) { n++; }\n")
    assert message in work.run("ct-cc", option, "sdcc", "-c", "a.c", status=status).stderr
    assert (work.folder / "a.rel").exists() == (status == 0)


def test_the_state_of_a_decision_is_not_overlaid(work: Workspace) -> None:
    pairs = " && ".join(f"(v[{at}] || v[{at + 5}])" for at in range(5))
    work.write("a.c", f"char v[10];\nchar f(void) {{ return {pairs}; }}\n")
    work.run("ct-cc", "--strict", "--coverage=mcdc", "sdcc", "--nogcse", "--nolospre", "-c", "a.c")
    assert not re.search("A OSEG size [^0]", (work.folder / "a.rel").read_text())


def test_the_dump_for_small_stacks_sends_the_same_bytes(work: Workspace) -> None:
    parts = [RUNTIME / "src" / f"ct_{part}.c"
             for part in "counters dump frame hooks recorder text".split()]
    for small in "01":
        work.run("gcc", f"-DCT_SMALL_STACK={small}", "-DCT_UNIT_TABLE", "-DCT_UNIT_FRAME_BYTES=16",
                 *EVENTS, f"-I{RUNTIME}/include", f"-I{RUNTIME}/ports/generic", "-Wall", "-Werror",
                 "-no-pie", "-Wl,--section-start=fixed=0x900000", SOURCES / "every_dump.c",
                 *parts)
        work.run("./a.out", small)
    usual, small_stack = ((work.folder / name).read_bytes() for name in "01")
    assert b"twenty-one" in usual and small_stack == usual


@pytest.mark.parametrize("chip", [MCS51, STM8], ids=lambda chip: chip.port)
def test_a_wide_decision(work: Workspace, chip: Chip) -> None:
    sdcc = ["sdcc", f"-m{chip.port}", "--model-large", "--max-allocs-per-node", "100"]
    wide = " && ".join(f"(v[{n}] || v[{n + 1}])" for n in range(0, 34, 2))
    work.write("app.c", f"""
        int putchar(int);
        {chip.handlers} {{}}
        static char v[] = {{{"1, 0, " * 17}}};
        static void decide(void) {{ putchar({wide} ? 't' : 'f'); }}
        void test(void) {{ decide(); v[32] = 0; decide(); putchar('\\n'); }}""")
    build_board(work, chip, sdcc, "counters")
    work.run("ct-cc", "--strict", "--coverage=mcdc", *sdcc, "-c", "app.c")
    work.run("ct-cc", *sdcc, "board.rel", "app.rel", "ct.lib")
    assert simulate(work, chip, "board.ihx") == "tf"
    [file] = work.report("coverage", "console.log")["files"]
    assert [c["text"] for c in file["decisions"][0]["conditions"] if c["shown"]] == ["v[32]"]
