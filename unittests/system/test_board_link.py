"""What ct-cc adds to a link for a board, whose build knows nothing of us."""
import re
from pathlib import Path
from typing import Sequence

import pytest

from targets import BOARDS, CORTEX_M0, CORTEX_M3, POWERPC, RISCV32, RUNTIME_SOURCES, Target
from workspace import RUNTIME, Argument, Workspace

SECTIONS = ("-ffunction-sections", "-fdata-sections")
COLLECT = "-Wl,--gc-sections"
CLANG = ("clang-19", "--target=thumbv7m-none-eabi", "-mcpu=cortex-m3", "-ffreestanding",
         "-fuse-ld=lld", "-fno-unwind-tables", "-Qunused-arguments")
RISCV_WITHOUT_ZICSR = tuple(flag for flag in RISCV32.compiler if "isa-spec" not in flag)
OWN_LINE = ".mine : { __start_ct_units = .; KEEP(*(ct_units)) __stop_ct_units = .; } > FLASH"

LIBRARY = "".join(f"int spare_{n}(int a, int b) {{ if (a > {n} && b) return 1; return 0; }}\n"
                  for n in range(40)) + """int sign(int n) {
  if (n < 0)
    return -1;
  return n > 0;
}
int last(int a) { return a ? 2 : 3; }
"""
MAIN = """#include "board.h"
#ifdef DUMP
#include "ct.h"
#endif
int sign(int), spare_7(int, int);
volatile int input = 5;
int main(void) {
  int status = sign(input) + spare_7(input, 1) - 1;
#ifdef DUMP
  ct_dump(board_sink, 0);
#endif
  return status;
}
"""
RAN = {"main", "sign", "spare_7"}


def write_project(work: Workspace, own_line: str = "") -> None:
    """The boards' linker script, with `own_line` in place of ours."""
    script = re.sub(r".*INCLUDE ct_switches.*\n", "", (BOARDS / "sections.ld").read_text())
    work.write("sections.ld", re.sub(r".*INCLUDE ct_units.*", own_line, script))
    work.write("library.c", LIBRARY)
    work.write("main.c", MAIN)


def link_flags(target: Target) -> list[str]:
    return ["-nostdlib", f"-T{BOARDS / target.board}.ld", "-o", "app.elf"]


def compile_all(work: Workspace, target: Target, compiler: Sequence[Argument],
                sources: Sequence[Argument] = ("main.c", "library.c")) -> list[str]:
    objects = []
    for source in [*sources, *target.board_sources()]:
        objects.append(f"{Path(source).stem}.o")
        work.run(*compiler, "-Os", f"-I{BOARDS}", "-c", source, "-o", objects[-1])
    return objects


def build(work: Workspace, target: Target, flags: Sequence[str], options: Sequence[str] = (),
          sources: Sequence[Argument] = ("main.c", "library.c"), compiler: Sequence[str] = (),
          link: Sequence[str] = (COLLECT, "-lgcc")) -> str:
    """Returns what the link said."""
    command = ["ct-cc", f"--exclude={BOARDS}", *options, *(compiler or target.compiler)]
    objects = compile_all(work, target, [*command, *flags], sources)
    kept = [flag for flag in flags if flag.startswith("-flto")]
    return work.run(*command, *kept, *objects, *link_flags(target), *link).stderr


def functions_run(work: Workspace) -> set[str]:
    return {function["name"] for file in work.report("coverage")["files"]
            for function in file["functions"] if function["count"]}


def symbols(work: Workspace) -> dict[str, int]:
    """By name, the address of each of the program's symbols."""
    rows = (line.split() for line in work.run("readelf", "-sW", "app.elf").stdout.splitlines())
    return {row[7]: int(row[1], 16) for row in rows if len(row) == 8 and row[0][0].isdigit()
            and row[6] != "UND"}


def footprint(work: Workspace) -> tuple[int, int]:
    code, data, zeroed = map(int, work.run("size", "app.elf").stdout.split()[6:9])
    return code + data, data + zeroed


def test_coverage_alone_costs_only_the_probes_and_counters_of_what_is_kept(work: Workspace) -> None:
    write_project(work)
    objects = compile_all(work, CORTEX_M3, [*CORTEX_M3.compiler, *SECTIONS])
    work.run(*CORTEX_M3.compiler, *objects, *link_flags(CORTEX_M3), COLLECT)
    plain_flash, plain_ram = footprint(work)
    assert build(work, CORTEX_M3, SECTIONS) == ""
    flash, ram = footprint(work)
    assert flash - plain_flash < 64 and ram - plain_ram <= 16
    assert not [name for name in symbols(work) if re.match("ct_(?!c_|u_|guard_)", name)]
    CORTEX_M3.run(work)

    image = (work.folder / "app.elf").read_bytes()
    work.run(*CORTEX_M3.compiler, *objects, *link_flags(CORTEX_M3), COLLECT, "-lgcc")
    assert (work.folder / "app.elf").read_bytes() == image


@pytest.mark.parametrize("target, compiler, flags, link", [
    (CORTEX_M0, (), SECTIONS, (COLLECT,)),
    (CORTEX_M3, (), (), ()),
    (CORTEX_M3, (), (*SECTIONS, "-flto"), (COLLECT, "-Os")),
    (CORTEX_M3, (), SECTIONS, (COLLECT, "-s")),
    (CORTEX_M3, CLANG, SECTIONS, (COLLECT,)),
    (CORTEX_M3, CLANG, ("-flto=thin",), (COLLECT,)),
    (RISCV32, RISCV_WITHOUT_ZICSR, SECTIONS, (COLLECT,)),
    (POWERPC, (), SECTIONS, (COLLECT,)),
], ids=["m0", "whole-units", "lto", "stripped", "lld", "thin-lto", "riscv", "powerpc"])
def test_a_call_of_ct_dump_brings_the_runtime(work: Workspace, target: Target,
                                              compiler: Sequence[str], flags: Sequence[str],
                                              link: Sequence[str]) -> None:
    write_project(work)
    said = build(work, target, [*flags, "-DDUMP"], ["--calls"], compiler=compiler, link=link)
    assert "ct-cc" not in said and "undefined" not in said
    target.run(work)
    assert functions_run(work) == RAN
    assert work.line_counts("library.c")[44] == 1 and work.line_counts("library.c")[43] == 0
    assert {function["name"] for function in work.report("profile")["functions"]} == RAN


@pytest.mark.parametrize("probe", ["count", "atomic", "bit", "tag"])
def test_each_probe_kind_is_dumped_in_pieces(work: Workspace, probe: str) -> None:
    write_project(work)
    work.write("main.c", MAIN.replace("  ct_dump(board_sink, 0);", """
      ct_dump_named("first", board_sink, 0);
      sign(-1), sign(-2);
      ct_dump_named("second", board_sink, 0);
      ct_reset();
      sign(-3);
      ct_dump_named("third", board_sink, 0);"""))
    build(work, CORTEX_M3, [*SECTIONS, "-DDUMP"], [f"--probe={probe}"])
    CORTEX_M3.run(work)
    assert functions_run(work) == RAN
    assert work.line_counts("library.c")[43] == (1 if probe == "bit" else 3)
    if probe != "tag":
        third = work.line_counts("library.c", "--test", "third", "run.ctc")
        assert (third[43], third[44]) == (1, 0)


def test_firmware_in_ram_gets_descriptors_that_allow_for_their_own_room(work: Workspace) -> None:
    write_project(work)
    script = (work.folder / "sections.ld").read_text()
    work.write("sections.ld", re.sub("> RAM( AT > FLASH)?", "> FLASH", script))
    build(work, RISCV32, [*SECTIONS, "-DDUMP"])
    RISCV32.run(work)
    assert functions_run(work) == RAN


def test_the_linker_itself_takes_wrappers_of_an_allocator_in_an_archive(work: Workspace) -> None:
    write_project(work)
    work.write("heap.c", "static char pool[64];\n"
               "void *malloc(__SIZE_TYPE__ size) { return pool + size; }\n")
    work.write("main.c", MAIN.replace("  int status =", "  void *malloc(size_t);\n"
                                      "  void *volatile leak = malloc(24);\n  int status ="))
    command = ["ct-cc", "--memory", "--exclude=heap.c", *CORTEX_M3.compiler, *SECTIONS, "-DDUMP"]
    objects = compile_all(work, CORTEX_M3, command, ["main.c", "library.c", "heap.c"])
    work.run("arm-none-eabi-ar", "rcs", "libapp.a", *objects[:3])
    for name in objects[:3]:
        (work.folder / name).unlink()
    work.write("arguments", " ".join([*objects[3:], "-L.", "-l", "app", "--gc-sections"]))
    work.run("ct-cc", "arm-none-eabi-ld", *link_flags(CORTEX_M3), "@arguments")
    CORTEX_M3.run(work)
    assert [(leak["line"], leak["bytes"]) for leak in work.report("memory")["leaks"]] == [(9, 24)]
    assert RAN < functions_run(work)


def test_new_and_described_allocators_get_their_wrappers(work: Workspace) -> None:
    write_project(work)
    work.write("include/pool.h", 'void *pool_get(unsigned size);\n')
    work.write("pool.c", "static char room[64];\n"
                         "void *pool_get(unsigned size) { return room + size; }\n")
    work.write("pool.yaml", "include: pool.h\nfunctions:\n"
               "  - allocate: void *pool_get(unsigned size)\n    size: size\n")
    work.write("main.cpp", """#include "board.h"
#include "ct.h"
extern "C" {
#include "pool.h"
}
static long room[4];
__attribute__((noinline)) void *operator new(size_t) { return room; }
int main() {
  int *volatile number = new int;
  pool_get(8);
  ct_dump(board_sink, 0);
}
""")
    build(work, CORTEX_M3, [*SECTIONS, "-Iinclude", "-fno-exceptions", "-fno-unwind-tables"],
          ["--map=pool.yaml"], ["main.cpp", "pool.c"])
    CORTEX_M3.run(work)
    leaks = work.report("memory")["leaks"]
    assert {(leak["line"], leak["bytes"]) for leak in leaks} == {(9, 4), (10, 8)}


@pytest.mark.parametrize("line, launcher", [
    (".ct_units : { INCLUDE ct_units.ld } > FLASH", ()),
    (".ct_units : { INCLUDE ct_units.ld } > FLASH", ("ct-cc",)),
    (OWN_LINE, ("ct-cc",)),
    ("", ("ct-cc",)),
], ids=["line", "line-and-ct-cc", "own-line", "no-line"])
def test_a_runtime_added_by_hand_is_left_as_it_is(work: Workspace, line: str,
                                                  launcher: Sequence[str]) -> None:
    write_project(work, line)
    objects = compile_all(work, CORTEX_M3, ["ct-cc", "--calls", f"--exclude={BOARDS}",
                                            *CORTEX_M3.flags(), "-DDUMP"])
    work.run(*launcher, *CORTEX_M3.flags(), "-DCT_BUFFER_BYTES=512", *objects, *RUNTIME_SOURCES,
             f"-L{RUNTIME / 'ld'}", *link_flags(CORTEX_M3), COLLECT)
    CORTEX_M3.run(work)
    assert functions_run(work) == RAN
    assert footprint(work)[1] < 1024


def test_descriptors_in_c_need_the_scripts_line_beside_others(work: Workspace) -> None:
    write_project(work)
    command = ["ct-cc", f"--exclude={BOARDS}", *CORTEX_M3.compiler, *SECTIONS]
    objects = compile_all(work, CORTEX_M3, [*command, "-DDUMP"])
    work.run(*command, "-Os", "-fPIC", "-c", "library.c")
    link = [*command, *objects, f"-L{RUNTIME / 'ld'}", *link_flags(CORTEX_M3), COLLECT]
    assert "-fPIC" in work.run(*link, status=2).stderr
    write_project(work, ".ct_units : { INCLUDE ct_units.ld } > FLASH")
    work.run(*link)
    CORTEX_M3.run(work)
    assert functions_run(work) == RAN


@pytest.mark.parametrize("option, include",
                         [("--split-counters=false", "-I."), ("--calls=false", "-Iearly")])
def test_a_copy_of_the_early_line_works_with_counters_in_one_variable(work: Workspace, option: str,
                                                                      include: str) -> None:
    write_project(work, OWN_LINE)
    work.write("early/ct_unit.h", "struct ct_unit;\n")
    objects = compile_all(work, CORTEX_M3, ["ct-cc", option, f"--exclude={BOARDS}",
                                            *CORTEX_M3.flags(), include, "-DDUMP"])
    work.run(*CORTEX_M3.flags(), *objects, *RUNTIME_SOURCES, *link_flags(CORTEX_M3), COLLECT)
    CORTEX_M3.run(work)
    assert functions_run(work) == RAN


def test_an_early_runtime_is_not_given_pieces(work: Workspace) -> None:
    write_project(work, OWN_LINE)
    work.write("early.c", "int ct_history;\nvoid ct_dump(void) { ct_history++; }\n")
    work.run(*CORTEX_M3.compiler, "-c", "early.c")
    objects = compile_all(work, CORTEX_M3, ["ct-cc", *CORTEX_M3.compiler, "-DDUMP"])
    assert "--split-counters=false" in work.run("ct-cc", *CORTEX_M3.compiler, *objects, "early.o",
                                                *link_flags(CORTEX_M3), status=2).stderr


@pytest.mark.parametrize("line, message", [
    (".sdram (NOLOAD) : { *library.o(.bss .bss.*) } > RAM", "counters into .sdram"),
    ("/DISCARD/ : { *(.ct_*) }", "discards the section .ct_descriptors")])
def test_a_script_that_spoils_the_counters_draws_a_warning(work: Workspace, line: str,
                                                           message: str) -> None:
    write_project(work, line)
    assert message in build(work, CORTEX_M3, SECTIONS)


def test_the_runtime_is_for_the_configuration_in_the_archive(work: Workspace) -> None:
    write_project(work)
    for folder, target in (("m0", CORTEX_M0), ("m3", CORTEX_M3)):
        (work.folder / folder).mkdir()
        for source in ["main.c", "library.c", *CORTEX_M0.board_sources()]:
            work.run("ct-cc", "--calls", *target.compiler, f"-I{BOARDS}", "-Os", "-c", source,
                     "-o", f"{folder}/{Path(source).stem}.o")
        work.run("sh", "-c", f"arm-none-eabi-ar rcs {folder}.a {folder}/*.o")
    for folder, architecture in (("m0", "v6S-M"), ("m3", "v7\n")):
        work.run("ct-cc", "arm-none-eabi-ld", *link_flags(CORTEX_M0), f"{folder}.a")
        assert f"Tag_CPU_arch: {architecture}" in work.run("readelf", "-A", "app.elf").stdout
        assert "Thumb-2" not in work.run("readelf", "-A", "app.elf").stdout or folder == "m3"


def test_a_link_that_finds_no_ct_yaml_takes_the_settings_of_the_compiles(work: Workspace) -> None:
    write_project(work)
    work.write("src/ct.yaml", "calls: true\nbuffer-bytes: 8K\n")
    work.write("src/main.c", "int main(void) { return 0; }\n")
    objects = compile_all(work, CORTEX_M3, ["ct-cc", *CORTEX_M3.compiler], ["src/main.c"])
    work.run("ct-cc", *CORTEX_M3.compiler, *objects, *link_flags(CORTEX_M3))
    assert footprint(work)[1] > 8192


def test_the_settings_of_ct_yaml_reach_the_runtime(work: Workspace) -> None:
    write_project(work)
    work.write("ct.yaml", "calls: true\nclock: BOARD_COUNTER\nclock-hz: 25 MHz\n"
               "buffer-bytes: 1 KiB\nruntime-includes: board.h\n")
    build(work, CORTEX_M3, [*SECTIONS, "-DDUMP"])
    CORTEX_M3.run(work)
    assert work.report("profile")["clock"]["ticks_per_second"] == 25_000_000
    assert " 00000400 B ct_buffer" in work.run("nm", "-S", "app.elf").stdout


def test_a_change_in_a_header_of_settings_builds_the_runtime_again(work: Workspace) -> None:
    write_project(work)
    sizes = []
    for size in (512, 2048):
        work.write("settings.h", f"#define CT_BUFFER_BYTES {size}\n")
        build(work, CORTEX_M3, SECTIONS, ["--calls", "--runtime-include=settings.h"])
        sizes.append(footprint(work)[1])
    assert sizes[1] - sizes[0] == 1536


def test_systick_keeps_time_with_no_line_of_ours_in_its_handler(work: Workspace) -> None:
    write_project(work)
    work.write("main.c", """#include "board.h"
#include "ct.h"
#define SYSTICK ((volatile uint32_t *)0xe000e010)
static volatile unsigned ticks;
void SysTick_Handler(void) { ticks++; }
__attribute__((noinline)) void wait(void) { while (ticks < 10) {} }
int main(void) {
  SYSTICK[1] = 999, SYSTICK[2] = 0, SYSTICK[0] = 7;
  wait();
  ct_dump(board_sink, 0);
  return 0;
}
""")
    work.write("ct.yaml", "clock: SysTick\nrules:\n  - function: wait\n    calls: true\n")
    assert "clock-tick: SysTick_Handler" in build(work, CORTEX_M0, SECTIONS)
    assert build(work, CORTEX_M0, SECTIONS, ["--clock-tick=SysTick_Handler"]) == ""
    CORTEX_M0.run(work)
    assert 9_900 < work.report("profile")["functions"][0]["total_time"] < 10_100


@pytest.mark.parametrize("option, source, message", [
    ("--clock=TIM2->CNT", "", "runtime-includes"),
    ("--clock=user", "", "uint32_t ct_clock(void)"),
    ("--port=generic", "", "define ct_port_lock"),
    ("--port=z80", "", "give one of avr, cortex-m"),
    ("--link-runtime=false", "", "ct_function_enter"),
    ("--memory=false", '#include "ct_rtos.h"\nint sign(int n) { __ct_ctrl_tag__(n); return 0; }\n'
     "int spare_7(int a, int b) { return a + b; }", "TAG_DEST"),
    ("--memory=false", "int sign(int n) { return n; }", "spare_7"),
], ids=["clock", "user-clock", "no-port", "wrong-port", "off", "bus", "own-fault"])
def test_a_link_that_cannot_work_says_why_and_leaves_nothing(work: Workspace, option: str,
                                                             source: str, message: str) -> None:
    write_project(work)
    if source:
        work.write("library.c", source)
    command = ["ct-cc", "--calls", option, *CORTEX_M3.compiler]
    done = work.run(*command, *compile_all(work, CORTEX_M3, command), *link_flags(CORTEX_M3),
                    status=None)
    assert done.returncode != 0 and message in done.stderr
    assert source == "" or "ct_function_enter" not in done.stderr
    assert not (work.folder / "app.elf").exists()


def test_a_program_without_the_kernel_of_its_map_links_with_a_warning(work: Workspace) -> None:
    write_project(work)
    assert "without the RTOS's hooks" in build(work, CORTEX_M3, SECTIONS, ["--map=freertos"])
    CORTEX_M3.run(work)


def test_a_unit_that_is_linked_twice_counts_once_for_each_pass(work: Workspace) -> None:
    write_project(work)
    work.write("twice.c", "static volatile int n;\n"
               "__attribute__((constructor)) static void early(void) {\n  n++;\n}\n")
    for flags in (SECTIONS, ("-flto",)):
        work.run("ct-cc", "--probe=count", *CORTEX_M3.compiler, *flags, "-Os", "-c", "twice.c")
        build(work, CORTEX_M3, [*flags, "-DDUMP"], link=("twice.o", "twice.o", COLLECT))
        CORTEX_M3.run(work)
        assert work.line_counts("twice.c")[3] == 2
