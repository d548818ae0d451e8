"""`ct-report plan`, against the builds that it asks for."""
import json
import re
import shlex
from dataclasses import dataclass, replace
from typing import Any, Optional, Sequence

import pytest

from targets import BOARDS, CORTEX_M0, CORTEX_M3, RISCV32, Target
from workspace import RUNTIME, Workspace

CLANG = ("clang-19", "--target=thumbv7m-none-eabi", "-mcpu=cortex-m3", "-ffreestanding",
         "-fuse-ld=lld", "-fno-unwind-tables", "-Qunused-arguments")
STEPS = 12

SHARED = """extern volatile int input;
static inline int clamp(int n) { if (n > 90) return 90; return n < 0 ? 0 : n; }
"""
LIBRARY = '#include "shared.h"\n' + "".join(
    f"int step_{n}(int a) {{ "
    + "".join(f"if (input > {k * 3 + n}) input += a; " for k in range(1 + n % 4))
    + "return clamp(a + input); }\n" for n in range(STEPS)) + """int unused(int a) {
""" + "if (input == a) input++;\n" * 40 + "return a; }\n"
MAIN = """#include "board.h"
#include "shared.h"
#ifdef DUMP
#include "ct.h"
#endif
volatile int input = 5;
int main(void) {
""" + "".join(f"  int step_{n}(int); input = step_{n}(1) & 7;\n" for n in range(STEPS)) + """
  input = clamp(input);
#ifdef DUMP
  ct_dump(board_sink, 0);
#endif
  return 0;
}
"""


@dataclass(frozen=True)
class Firmware:
    target: Target = CORTEX_M3
    compiler: Sequence[str] = ()
    flags: Sequence[str] = ()
    in_archive: bool = False
    script: str = ""

    def build(self, work: Workspace, *wrapper: str, status: int = 0) -> tuple[int, int]:
        """Returns the flash and the RAM of app.elf."""
        for name, text in ("shared.h", SHARED), ("library.c", LIBRARY), ("main.c", MAIN):
            if not (work.folder / name).exists():
                work.write(name, text)
        compiler = [*(self.compiler or self.target.compiler), "-Os", "-ffunction-sections",
                    f"-I{BOARDS}"]
        board = [f"{source.stem}.o" for source in self.target.board_sources()]
        if not (work.folder / board[0]).exists():
            work.run(*compiler, "-c", *self.target.board_sources())
        command = [*wrapper, *compiler, *self.flags]
        library = ["library.c"]
        if self.in_archive:
            work.run(*command, "-c", "library.c")
            work.run("llvm-ar-19", "rcs", "libsteps.a", "library.o")
            library = ["-L.", "-lsteps"]
        work.run(*command, "main.c", *library, *board, "-nostdlib",
                 "-Wl,--gc-sections,-Map=app.map", f"-L{BOARDS}", f"-L{RUNTIME / 'ld'}",
                 f"-T{self.script or BOARDS / (self.target.board + '.ld')}", "-o", "app.elf",
                 status=status)
        if status:
            return 0, 0
        text, data, zeros = map(int, work.run("llvm-size-19", "app.elf").stdout.split()[6:9])
        return text + data, data + zeros


CT_CC = ("ct-cc", "--db=.ct")
DUMPING = Firmware(flags=["-DDUMP"])


def plan(work: Workspace, *arguments: str, status: int = 0) -> Any:
    return json.loads(work.run("ct-report", "plan", "--format=json", *arguments,
                               status=status).stdout)


def check_builds(work: Workspace, firmware: Firmware, made: Any, run: Optional[str] = None,
                 ) -> list[str]:
    """Builds each part as the plan says. With `run`, returns captures whose names start so."""
    captures = []
    for number, part in enumerate(made["builds"]):
        sizes = firmware.build(work, *part["command"][:-1])
        for memory, size in zip(("flash", "ram"), sizes):
            real, said = size - made["plain"][memory], part["added"][memory]
            assert real <= said <= min(1.2 * real + 8, made["room"][memory] or said)
        if run:
            captures.append(f"{run}{number}.ctc")
            work.write(captures[-1], firmware.target.run(work))
    return captures


@pytest.mark.parametrize("firmware", [
    Firmware(in_archive=True), Firmware(CORTEX_M0), Firmware(RISCV32), Firmware(compiler=CLANG),
    Firmware(flags=["-flto"])], ids=["archive", "m0", "riscv", "clang", "lto"])
def test_each_part_is_as_large_as_the_plan_says(work: Workspace, firmware: Firmware) -> None:
    plain = firmware.build(work)
    whole = firmware.build(work, *CT_CC)
    before = {path: path.read_bytes() for path in work.folder.rglob("*") if path.is_file()}
    made = plan(work, f"--flash={(whole[0] - plain[0]) * 7 // 10}", "--probe=flag")
    assert all(path.read_bytes() == content for path, content in before.items())
    assert (made["plain"]["flash"], made["plain"]["ram"]) == plain
    assert made["choice"]["probe"] == "flag" and len(made["builds"]) == 2
    check_builds(work, firmware, made)


def test_parts_add_up_and_those_of_two_plans_do_not_pass_for_the_whole(work: Workspace) -> None:
    DUMPING.build(work, *CT_CC)
    CORTEX_M3.run(work)
    whole = work.report("coverage")["files"]
    halves = plan(work, "--ram=80", "--probe=flag")
    thirds = plan(work, "--ram=54", "--probe=flag")
    first, second = (check_builds(work, DUMPING, made, name)
                     for made, name in ((halves, "a"), (thirds, "b")))
    assert 1 < len(first) < len(second)
    assert work.report("coverage", *first)["files"] == whole
    assert work.report("coverage", *second)["files"] == whole
    mixed = work.report("coverage", second[0], *first[1:])
    assert mixed["totals"]["statement"]["unmeasured"] > 0
    assert "probes-left-out" in {gap["kind"] for gap in mixed["gaps"]}


def test_a_function_that_the_plan_has_not_seen_is_in_one_part(work: Workspace) -> None:
    DUMPING.build(work, *CT_CC)
    made = plan(work, "--ram=80", "--probe=flag")
    work.write("main.c", MAIN.replace("int main", "int late(void) { return input; }\nint main")
               .replace("clamp(input)", "clamp(late())"))
    states = []
    for part in made["builds"]:
        DUMPING.build(work, *part["command"][:-1])
        CORTEX_M3.run(work)
        states += [function["status"] for file in work.report("coverage")["files"]
                   for function in file["functions"] if function["name"] == "late"]
    assert sorted(states) == ["covered"] + ["unmeasured"] * (len(made["builds"]) - 1)

    wrong = work.run("ct-cc", "--part=1/9", f"--part-plan={made['part_plan']}",
                     *CORTEX_M3.compiler, "-c", "library.c", status=2)
    assert f"give --part K/{len(made['builds'])}" in wrong.stderr


def test_earlier_captures_save_builds(work: Workspace) -> None:
    DUMPING.build(work, *CT_CC)
    work.write("early.ctc", CORTEX_M3.run(work))
    made = plan(work, "--flash=500", "early.ctc")
    assert made["skips_covered"] and len(made["builds"]) == 1
    assert made["choice"]["whole"]["flash"] < plan(work, "--flash=1M")["choice"]["whole"]["flash"]
    later = check_builds(work, DUMPING, made, "late")
    assert work.report("coverage", "early.ctc", *later)["files"] == \
        work.report("coverage", "early.ctc")["files"]


def test_bits_are_chosen_where_ram_is_short(work: Workspace) -> None:
    DUMPING.build(work, *CT_CC)
    made = plan(work, "--flash", "4 KiB", "--ram", "0x40")
    assert made["room"] == {"flash": 4096, "ram": 64}
    assert made["choice"]["probe"] == "bit" and len(made["builds"]) == 1
    check_builds(work, DUMPING, made)


def test_hit_counts_are_kept_or_the_plan_says_otherwise(work: Workspace) -> None:
    Firmware().build(work, *CT_CC, "--probe=count")
    kept = plan(work, "--ram=300")
    assert kept["choice"]["probe"] == "count" and not kept["gives_up_counts"]
    assert any(other["builds"] < len(kept["builds"]) for other in kept["other_choices"])
    text = work.run("ct-report", "plan", "--ram=300", "--probe=flag", "--lean").stdout
    assert "gives up hit counts" in text
    command = shlex.split(re.findall(r"^  (ct-cc .*)", text, re.M)[0])
    assert "--probe=count" not in command and {"--probe=flag", "--lean"} <= set(command)
    Firmware().build(work, *command[:-1])


def test_hit_counts_are_given_up_where_nothing_else_fits(work: Workspace) -> None:
    work.write("library.c", "".join(f"int step_{n}(int a) {{ return a; }}\n" for n in range(STEPS))
               + "int big(int a) { extern volatile int input;"
               + "if (input == a) input++;" * 30 + "return a; }")
    work.write("main.c", MAIN.replace("clamp(input)", "big(input)").replace(
        "int main", "int big(int);\nint main"))
    Firmware().build(work, *CT_CC, "--probe=count")
    made = plan(work, "--ram=200")
    assert made["gives_up_counts"] and made["choice"]["probe"] == "flag"
    assert {why["function"] for why in made["obstacles"]} == {"big"}


@pytest.mark.parametrize("firmware, room", [(Firmware(), 240), (DUMPING, 340)],
                         ids=["alone", "with the runtime"])
def test_a_build_that_did_not_link_is_enough(work: Workspace, firmware: Firmware,
                                             room: int) -> None:
    flash, _ = firmware.build(work, "ct-cc", "--db=plain", "--coverage=none")
    work.write("small.ld", (BOARDS / "mps2-an385.ld").read_text())
    script = work.folder / "small.ld"
    script.write_text(re.sub(r"(FLASH.*LENGTH = )\w+", rf"\g<1>{flash + room}", script.read_text()))
    small = replace(firmware, script="small.ld")
    small.build(work, *CT_CC, status=1)
    made = plan(work, "--flash=16K", "--probe=flag")
    assert 1 < len(made["builds"]) < 6 and any("less room" in note for note in made["notes"])
    check_builds(work, small, made)


def test_listings_are_left_alone_and_a_missing_capture_is_named(work: Workspace) -> None:
    Firmware(flags=["-Wa,-alms=app.lst"]).build(work, *CT_CC)
    work.write("app.lst", "mine")
    assert plan(work, "--ram=16K")["fits"] and (work.folder / "app.lst").read_text() == "mine"
    assert "nope.ctc: error: cannot read" in work.run("ct-report", "plan", "--ram=16K", "nope.ctc",
                                                      status=2).stderr


def test_a_function_that_is_too_large_is_named(work: Workspace) -> None:
    work.write("main.c", MAIN.replace("clamp(input)", "unused(input)").replace(
        "int main", "int unused(int);\nint main"))
    Firmware().build(work, *CT_CC)
    made = plan(work, "--flash=100", status=1)
    assert not made["fits"] and not made["builds"]
    named = {(why["file"], why["function"]) for why in made["obstacles"]}
    assert named == {("library.c", "unused")}


def test_it_says_when_no_plan_can_be_made(work: Workspace) -> None:
    def refusal(*arguments: str) -> str:
        return work.run("ct-report", "plan", *arguments, status=2).stderr

    assert "say how much room" in refusal()
    assert "not a size" in refusal("--flash=lots")
    assert "no site database" in refusal("--flash=1K")
    work.write("a.c", "int main(int n, char **v) { return n ? 0 : !v; }\n")
    work.run("ct-cc", "gcc", "-c", "a.c")
    assert "lacks the commands" in refusal("--flash=1K")
    compiler = ("ct-cc", *CORTEX_M3.compiler, "-nostdlib", "-Wl,-e,main")
    work.run(*compiler, "-c", "a.c")
    assert "link once through ct-cc" in refusal("--flash=1K")
    work.run(*compiler, "a.o", "-o", "one.elf")
    work.run(*compiler, "-r", "a.o", "-o", "joined.o")
    work.run(*compiler, "joined.o", "-o", "two.elf")
    assert "one.elf, two.elf" in refusal("--flash=1K")
    assert "joined with -r" in refusal("--flash=1K", "--elf=two.elf")
    assert len(plan(work, "--flash=1K", "--elf=one.elf")["builds"]) == 1
    work.run("cp", "-r", work.folder, f"{work.folder}-copy")
    assert "lacks the commands" in refusal("--flash=1K", f"--db={work.folder}-copy/.ct")
    work.write("a.c", "broken")
    assert "a.c: error: a plan needs to compile it again" in refusal("--flash=1K", "--elf=one.elf")
