"""The example kernel under QEMU: its size, and the instructions of a queue round trip."""
import shlex
from typing import Callable, Iterator, Sequence

from harness import ROOT, Bench, added, print_table
from tools import BIT_BAND, TARGET_COMPILERS, Footprint, Tool, footprint, tools_for

HEADER = ["", "code", "RAM", "round trip, instructions"]


def run_kernel(bench: Bench, tool: Tool) -> tuple[Footprint, int]:
    objects = [bench.folder / f"{name}.o" for name in ("scheduler", "queue", "pool")]
    for stale in objects:
        stale.unlink(missing_ok=True)
    command = [str(word) for word in tool.command(TARGET_COMPILERS)]
    if tool.is_ours:
        command.insert(1, f"--db={bench.folder / 'sites'}")
    # One section a file, as in the other workloads; only the kernel proper has probes.
    bench.run("make", "-C", ROOT / "examples" / "kernel", "run", f"OUT={bench.folder}", "HOOKS=",
              f"KERNEL_CC={shlex.join(command)}", "SECTIONS=", "APP_CC=$(CC)",
              "APP=../../benchmarks/round_trip.c", "LDLIBS=-Os ../../benchmarks/peer_stubs.c")
    return footprint(bench, objects), int((bench.folder / "run.ctc").read_text())


def rows(tools: Sequence[Tool],
         run: Callable[[Tool], tuple[Footprint, int]]) -> Iterator[Sequence[object]]:
    bases: dict[str, tuple[Footprint, int]] = {}
    for tool in tools:
        size, instructions = run(tool)
        if tool.family not in bases:
            bases[tool.family] = size, instructions
            yield tool.name, f"{size.code:,} B", "", instructions
            continue
        base, base_instructions = bases[tool.family]
        yield (tool.name, added(size.code, base.code), f"{size.ram - base.ram:+,} B",
               added(instructions, base_instructions))


def measure(bench: Bench) -> None:
    print_table("Example kernel", HEADER,
                rows(tools_for(bench, BIT_BAND), lambda tool: run_kernel(bench, tool)))
