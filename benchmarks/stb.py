"""The stb workload: instructions on the host under callgrind, and its size for Cortex-M3."""
import re
from typing import Iterator, Sequence

from harness import ROOT, Bench, added, print_table
from tools import (HOST_COMPILERS, Footprint, Tool, compile_for_target, footprint, tools_for)

WORKLOAD = ROOT / "unittests" / "inputs" / "stb_workload.c"


def run_on_host(bench: Bench, tool: Tool) -> tuple[str, int]:
    """The checksum that the workload prints, and the instructions it took."""
    bench.run("gcc", "-O2", "-c", ROOT / "benchmarks" / "peer_stubs.c")
    bench.run(*tool.command(HOST_COMPILERS), "-O2", "-Istb", WORKLOAD, "peer_stubs.o", "-lm",
              "-o", "workload")
    checksum = bench.run("valgrind", "--tool=callgrind", "--toggle-collect=work",
                         "--callgrind-out-file=callgrind.out", "./workload")
    total = re.search(r"^totals: (\d+)", (bench.folder / "callgrind.out").read_text(), re.M)
    assert total
    return checksum, int(total[1])


def rows(bench: Bench, tools: Sequence[Tool]) -> Iterator[Sequence[object]]:
    bases: dict[str, tuple[Footprint, str, int]] = {}
    for tool in tools:
        size = footprint(bench, compile_for_target(bench, tool, [WORKLOAD], "-Istb",
                                                   "-DSTBI_NO_THREAD_LOCALS"))
        checksum, instructions = run_on_host(bench, tool)
        if tool.family not in bases:
            bases[tool.family] = size, checksum, instructions
            yield tool.name, f"{size.flash:,} B", "", instructions
            continue
        base, base_checksum, base_instructions = bases[tool.family]
        if checksum != base_checksum:
            raise SystemExit(f"{tool.name} changed the workload's checksum")
        yield (tool.name, added(size.flash, base.flash), f"{size.ram - base.ram:+,} B",
               added(instructions, base_instructions))


def copy_stb(bench: Bench) -> None:
    """Outside the system's include path, stb counts as the user's code."""
    bench.run("cp", "-r", "/usr/include/stb", "stb")


def measure(bench: Bench) -> None:
    copy_stb(bench)
    print_table("stb workload", ["", "Cortex-M3 flash", "Cortex-M3 RAM", "host instructions"],
                rows(bench, tools_for(bench)))
