"""What `ct-report plan` predicts, against each of its parts as it is really built and linked."""
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

from harness import ROOT, Bench, print_table
from stb import WORKLOAD, copy_stb
from tools import TARGET_COMPILERS, Footprint, footprint

BOARD = ROOT / "examples" / "board"
KERNEL = ROOT / "examples" / "kernel"
HEADER = ["", "room: flash, RAM", "plan", "flash predicted", "flash linked", "prediction over it"]

M3 = TARGET_COMPILERS["gcc"]
M0 = ("arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb")
NEWLIB = ("-isystem", "/usr/include/newlib")
RISCV = ("riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", *NEWLIB)
CLANG_M0 = ("clang-19", "--target=thumbv6m-none-eabi", "-fshort-enums", *NEWLIB)


@dataclass(frozen=True)
class Case:
    name: str
    compiler: Sequence[str]
    linker: Sequence[str]
    sources: Sequence[Path]
    flags: Sequence[str]
    link_flags: Sequence[str]
    flash: int
    ram: int


def kernel(name: str, compiler: Sequence[str], flash: int, ram: int) -> Case:
    sources = [*(KERNEL / "os" / f"{part}.c" for part in ("scheduler", "queue", "pool", "cpu")),
               ROOT / "benchmarks" / "round_trip.c", BOARD / "board.c", BOARD / "mps2-an385.c"]
    return Case(f"example kernel, {name}", compiler, M3, sources, [f"-I{KERNEL / 'os'}"], [],
                flash, ram)


def stb(name: str, compiler: Sequence[str], linker: Sequence[str]) -> Case:
    # The image is only measured, and RISC-V has no C library here.
    return Case(f"stb, {name}", compiler, linker, [WORKLOAD], ["-Istb", "-DSTBI_NO_THREAD_LOCALS"],
                ["-nostdlib", "-lgcc", "-Wl,-e,main,--unresolved-symbols=ignore-all"], 12288, 2048)


CASES = [
    kernel("Cortex-M3, GCC", M3, 256, 1024),
    kernel("Cortex-M3, Clang", TARGET_COMPILERS["clang"], 256, 1024),
    kernel("Cortex-M3, GCC, little RAM", M3, 1024, 48),
    stb("Cortex-M3, GCC", M3, M3),
    stb("Cortex-M0, Clang", CLANG_M0, M0),
    stb("RISC-V, GCC", RISCV, RISCV),
]


def build(bench: Bench, case: Case, *launcher: str) -> Footprint:
    objects = [f"{source.stem}.o" for source in case.sources]
    for source, output in zip(case.sources, objects):
        bench.run(*launcher, *case.compiler, "-Os", "-ffunction-sections", "-fdata-sections",
                  f"-I{BOARD}", *case.flags, "-c", source, "-o", output)
    bench.run(*launcher, *case.linker, *objects, "-nostartfiles", "-Wl,--gc-sections",
              f"-L{BOARD}", f"-L{ROOT / 'runtime' / 'ld'}", "-Tmps2-an385.ld", *case.link_flags,
              "-o", "app.elf")
    return footprint(bench, [bench.folder / "app.elf"], left_out=())


def span(values: Sequence[Any], form: str) -> str:
    return " to ".join(dict.fromkeys(format(end(values), form) for end in (min, max)))


def row(bench: Bench, case: Case) -> Sequence[object]:
    shutil.rmtree(bench.folder / "sites", ignore_errors=True)
    wrapper = ("ct-cc", "--db=sites", f"--exclude={BOARD}")
    plain = build(bench, case)
    build(bench, case, *wrapper)
    plan = json.loads(bench.run("ct-report", "plan", "--db=sites", "--format=json",
                                f"--flash={case.flash}", f"--ram={case.ram}"))
    predicted, linked = [], []
    for part in plan["builds"]:
        size = build(bench, case, *wrapper, *part["options"])
        predicted.append(part["added"]["flash"])
        linked.append(size.flash - plain.flash)
        if linked[-1] > predicted[-1] or size.ram - plain.ram > part["added"]["ram"]:
            raise SystemExit(f"{case.name} exceeds its plan with {' '.join(part['options'])}")
    return (case.name, f"{case.flash:,} B, {case.ram:,} B",
            f"{len(linked)} × `{plan['choice']['probe']}`", span(predicted, ",") + " B",
            span(linked, ",") + " B", span([p / s - 1 for p, s in zip(predicted, linked)], ".1%"))


def measure(bench: Bench) -> None:
    copy_stb(bench)
    cases = CASES[:1] if bench.quick else CASES
    print_table("Fitting", HEADER, (row(bench, case) for case in cases))
