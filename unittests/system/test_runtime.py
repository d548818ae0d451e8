"""The runtime's sources: what they need of a toolchain, and where TAG_DEST sends tags."""
import pytest

from targets import AVR, CORTEX_M0, POWERPC, RISCV32, RUNTIME_SOURCES, SOFTWARE_PROBE
from workspace import INPUTS, RUNTIME, Workspace

CORE = [RUNTIME / "src" / f"ct_{name}.c" for name in
        "bus counters driver dump frame hooks names recorder text".split()]
GENERIC = [f"-I{RUNTIME / 'include'}", f"-I{RUNTIME / 'ports' / 'generic'}"]
STRICT = ["-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror"]


@pytest.mark.parametrize("compiler", [
    [*CORTEX_M0.flags(), "-O2"], [*CORTEX_M0.flags(), "-O0"], RISCV32.flags(),
    [*POWERPC.flags(), "-O2"],
    ["clang-19", "--target=thumbv7m-none-eabi", "-ffreestanding", "-Oz", SOFTWARE_PROBE,
     f"-I{RUNTIME / 'ports' / 'cortex-m'}"]], ids=["m0", "m0-O0", "rv32", "ppc", "clang"])
def test_it_is_c89_and_needs_no_library(work: Workspace, compiler: list[str]) -> None:
    work.run(*compiler, *STRICT, "-DCT_FLIGHT_RECORDER=1", "-c", *CORE)
    objects = [f"{source.stem}.o" for source in CORE]
    work.run("ld.lld-19", "--entry=ct_start", *objects, "-o", "runtime.elf")
    assert ".init_array" not in work.run("readelf", "-S", "runtime.elf").stdout


def test_it_compiles_cleanly_with_16_bit_int(work: Workspace) -> None:
    work.run(*AVR.flags(), *STRICT, "-DCT_FLIGHT_RECORDER=1", "-c", *CORE)


PROGRAM = """
#include <stdio.h>
#include "ct.h"
#include "ct_hooks.h"
void enter_hook(_ct_tag_t id, const char *name);
void exit_hook(_ct_tag_t id);
unsigned long ct_port_lock(void) { return 0; }
void ct_port_unlock(unsigned long state) {}
#ifdef CT_OWN_DRIVER
void ctTag(_ct_tag_t tag) { printf("C %lx\\n", tag); }
void ctDataTag(_ct_tag_t value) { printf("D %lx\\n", value); }
#endif
static void output(void *file, const void *bytes, size_t size) { fwrite(bytes, 1, size, file); }
int main(void) {
  BODY
  return 0;
}
"""


def run_on_host(work: Workspace, body: str, *flags: str, compiler: str = "gcc") -> str:
    work.write("main.c", PROGRAM.replace("BODY", body))
    work.run(compiler, *GENERIC, *flags, "main.c", INPUTS / "firmware" / "guide_hooks.c",
             *(RUNTIME_SOURCES if compiler == "gcc" else CORE), "-o", "main")
    return work.run("./main").stdout


@pytest.mark.parametrize("compiler", ["gcc", "tcc"])
def test_guide_style_hooks_work_beside_ours(work: Workspace, compiler: str) -> None:
    work.write("console.log", run_on_host(work, """
        enter_hook(1, "guide's");
        exit_hook(1);
        ct_task_create(2, "ours");
        ct_task_enter(2);
        ct_task_switch(2, 1);
        ct_dump_text(output, stdout);""", SOFTWARE_PROBE, compiler=compiler))
    tasks = work.report("tasks", "console.log")["tasks"]
    assert sorted((task["name"], task["entries"]) for task in tasks) == \
        [("guide's", 2), ("ours", 1)]


def test_hooks_send_exactly_the_guides_tags(work: Workspace) -> None:
    sent = run_on_host(work, """
        ct_task_event(CT_TAG_TASK_ENTER, 0x478, "ct_demo");
        ct_task_create(2, "\\xe4\\xf6\\xfc!");
        ct_task_switch(1, 2);
        ct_task_delete(1);
        ct_isr_enter(5);
        ct_isr_exit(5);
        ct_memory_error(0x27a00009, 4, 0, 8);""", SOFTWARE_PROBE, "-DCT_OWN_DRIVER")
    assert sent.split() == """
        D 656d6f00 D 63745f64 D 478 C 2a220001   D 0 D e4f6fc21 D 2 C 2a120001
        D 1 C 2a410000   D 2 C 2a210000   D 1 C 2a310000   C 2a500005   C 2a600005
        D 4 D 0 D 8 C 29f00009""".split()


@pytest.mark.parametrize("destination, expected", [
    ([], "2a410000 7 0 0"), (["-DTAG_DEST=TAG_TO_PTR"], "0 0 2a410000 7"),
    (["-DTAG_DEST=PCI_DRV"], "0 0 2a410000 7")], ids=["unset", "TAG_TO_PTR", "PCI_DRV"])
def test_tags_reach_the_ports(work: Workspace, destination: list[str], expected: str) -> None:
    assert run_on_host(work, """
        static _ct_tag_t mapped[2];
        ct_map_ports(mapped);
        ct_task_exit(7);
        printf("%lx %lx %lx %lx", ct_port[0], ct_port[1], mapped[0], mapped[1]);""",
                       *destination) == expected


@pytest.mark.parametrize("setting", ["TAG_DEST=CT_DEVICE_DRIVER", "CT_BUFFER_BYTES=1000",
                                     "CT_CLOCK=CT_CLOCK_SYSTIC"])
def test_a_wrong_setting_is_named(work: Workspace, setting: str) -> None:
    failed = work.run("gcc", *GENERIC, f"-D{setting}", "-fsyntax-only", CORE[0], status=1)
    assert f"{setting.split('=')[0]} must be" in failed.stderr


def test_text_to_a_null_sink_goes_to_a_hosted_programs_capture(work: Workspace) -> None:
    work.write("main.c", '#include "ct.h"\nint main(void) {\n  ct_drain_text(0, 0);\n'
                         '  ct_dump_text_named("first test", 0, 0);\n  return 0;\n}\n')
    work.run("ct-cc", "gcc", GENERIC[0], "main.c")
    work.run("./a.out")
    assert b"first test" in (work.folder / "run.ctc").read_bytes()
    assert work.line_counts("main.c")[5] == 1
