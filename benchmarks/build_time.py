"""What instrumenting costs at build time: ct-cc beside gcov, and ct-instrument run again."""
import os
import statistics
import subprocess
import time
from typing import Iterator, Sequence

from harness import ROOT, Argument, Bench, print_table
from stb import copy_stb
from tools import TARGET_COMPILERS

STB_LIBRARIES = ("image", "image_write", "image_resize", "truetype", "rect_pack", "sprintf", "ds")
Commands = list[list[Argument]]


def stb_units(bench: Bench) -> Commands:
    copy_stb(bench)
    commands: Commands = []
    for name in STB_LIBRARIES[-1:] if bench.quick else STB_LIBRARIES:
        (bench.folder / f"{name}.c").write_text(
            f'#define STB_{name.upper()}_IMPLEMENTATION\n#include "stb/stb_{name}.h"\n')
        commands.append(["gcc", "-O2", "-Wall", "-c", f"{name}.c"])
    return commands


def kernel_units() -> Commands:
    kernel = ROOT / "examples" / "kernel"
    flags = ["-Os", "-Wall", f"-I{kernel}/os", f"-I{ROOT}/examples/board",
             f"-I{ROOT}/runtime/include"]
    return [[*TARGET_COMPILERS["gcc"], *flags, "-c", source]
            for source in sorted(kernel.glob("*/*.c"))]


def build_rows(bench: Bench) -> Iterator[Sequence[object]]:
    def seconds(commands: Commands, launcher: Sequence[str] = (), flag: str = "-g0") -> float:
        return sum(min(bench.usage(*launcher, *command, flag).cpu_seconds
                       for _ in range(1 if bench.quick else 3)) for command in commands)

    workloads = {"stb, `-O2`": stb_units(bench), "example kernel, `-Os`": kernel_units()}
    for number, (name, commands) in enumerate(workloads.items()):
        launcher = ("ct-cc", f"--db=build{number}")
        gcov = seconds(commands, flag="--coverage")
        ours = seconds(commands, launcher)
        strict = seconds(commands, (*launcher, "--all-warnings"))
        yield (name, len(commands), f"{seconds(commands):.2f} s", f"{gcov:.2f} s",
               f"{ours:.2f} s, {ours / gcov:.2f}x", f"{strict:.2f} s, {strict / gcov:.2f}x")


def own_and_all_seconds(bench: Bench, *command: Argument) -> tuple[float, float]:
    """The CPU time of the command's own process, and that with its children's."""
    child = subprocess.Popen(command, cwd=bench.folder, env=bench.env, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    own = time.clock_gettime(~child.pid << 3 | 2)  # As clock_getcpuclockid names it on Linux.
    _, status, used = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return own, used.ru_utime + used.ru_stime


def pass_rows(bench: Bench) -> Iterator[Sequence[object]]:
    runs = 1 if bench.quick else 9
    gcov = preprocess = check = own = whole = 0.0
    for command in kernel_units():
        # By turns, so that a busy spell of the machine weighs on all alike.
        rounds = [(bench.usage(*command, "--coverage").cpu_seconds,
                   bench.usage(*command, "-E", "-dD", "-w").cpu_seconds,
                   bench.usage(*command, "-fsyntax-only").cpu_seconds,
                   *own_and_all_seconds(bench, "ct-cc", "--db=passes", *command))
                  for _ in range(runs)]
        gcov, preprocess, check, own, whole = (
            total + statistics.median(times)
            for total, times in zip((gcov, preprocess, check, own, whole), zip(*rounds)))
    for name, seconds in [("`-E`", preprocess), ("`-fsyntax-only`, for the warnings", check),
                          ("the compile with probes", whole - own - preprocess - check),
                          ("`ct-cc` itself", own), ("all", whole)]:
        yield name, f"{1000 * seconds / len(kernel_units()):.0f} ms", f"{seconds / gcov:.2f}x"


def write_tree(bench: Bench, units: int) -> str:
    """Each unit has ten small functions, and includes two of the C library's headers."""
    folder = bench.folder / f"tree{units}"
    folder.mkdir()
    (folder / "common.h").write_text("#include <stdio.h>\n#include <stdlib.h>\n")
    for unit in range(units):
        (folder / f"unit{unit}.c").write_text('#include "common.h"\n' + "".join(
            f"int f{unit}_{n}(int a) {{\n  while (a > {n} && a % 7)\n    a -= puts(\"x\");\n"
            f"  return a ? abs(a) : {unit};\n}}\n" for n in range(10)))
    return folder.name


def rerun_rows(bench: Bench) -> Iterator[Sequence[object]]:
    for units in (3,) if bench.quick else (100, 1000):
        tree = write_tree(bench, units)
        command = ("ct-instrument", tree, "-o", f"{tree}.out", f"--db={tree}.ct", "--cc=gcc")
        first, again = bench.usage(*command), bench.usage(*command)
        yield (units, f"{first.cpu_seconds:.1f} s", f"{first.peak_bytes >> 20} MiB",
               f"{again.cpu_seconds:.2f} s, {again.cpu_seconds / first.cpu_seconds:.1%}")


def measure(bench: Bench) -> None:
    print_table("Build time, in CPU seconds and as a multiple of gcov's",
                ["", "units", "no probes", "gcov", "`ct-cc`", "`ct-cc` under `-Werror`"],
                build_rows(bench))
    print_table("Where `ct-cc`'s time goes, for a unit of the example kernel",
                ["pass", "CPU time", "of gcov's"], pass_rows(bench))
    print_table("`ct-instrument`, in CPU seconds",
                ["units", "first run", "peak memory", "again, with no change"], rerun_rows(bench))
