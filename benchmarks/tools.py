"""The tools that are compared, and how each one builds for a host and for Cortex-M3."""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from harness import Argument, Bench

CORTEX_M3 = ("-mcpu=cortex-m3", "-mthumb")
# Valgrind 3.19 cannot load a position-independent program with Clang's single-byte counters.
HOST_COMPILERS: dict[str, tuple[str, ...]] = {"gcc": ("gcc",), "clang": ("clang-19", "-no-pie")}
TARGET_COMPILERS = {
    "gcc": ("arm-none-eabi-gcc", *CORTEX_M3),
    "clang": ("clang-19", "--target=arm-none-eabi", *CORTEX_M3, "-fshort-enums",
              "-isystem", "/usr/include/newlib"),
}


@dataclass(frozen=True)
class Tool:
    name: str
    family: str
    launcher: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()

    @property
    def is_ours(self) -> bool:
        return bool(self.launcher)

    def command(self, compilers: dict[str, tuple[str, ...]]) -> list[Argument]:
        return [*self.launcher, *compilers[self.family], *self.flags]


def ours(level: str, probe: str, family: str = "gcc") -> Tool:
    name = f"**ours**, `{level}`, `{probe}`" + (", on Clang" if family == "clang" else "")
    return Tool(name, family, launcher=("ct-cc", f"--coverage={level}", f"--probe={probe}"))


def lean(level: str, probe: str) -> Tool:
    plain = ours(level, probe)
    return Tool(f"{plain.name}, `--lean`", plain.family, (*plain.launcher, "--lean"))


SOURCE_BASED = ("-fprofile-instr-generate", "-fcoverage-mapping")

PLAIN = [Tool("GCC, no probes", "gcc"), Tool("Clang, no probes", "clang")]
OURS = [ours("decision", "flag"), ours("decision", "bit"), ours("decision", "count"),
        ours("mcdc", "flag"), ours("decision", "flag", "clang"), lean("decision", "flag"),
        lean("mcdc", "flag"), lean("decision", "count")]
BIT_BAND = Tool("**ours**, `decision`, `bit`, `--bit-band`", "gcc",
                launcher=("ct-cc", "--probe=bit", "--bit-band"))
PEERS = [
    Tool("gcov", "gcc", flags=("--coverage",)),
    Tool("Clang counters", "clang", flags=SOURCE_BASED),
    Tool("Clang single-byte (no branch data)", "clang",
         flags=(*SOURCE_BASED, "-mllvm", "-enable-single-byte-coverage")),
    Tool("Clang MC/DC", "clang", flags=(*SOURCE_BASED, "-fcoverage-mcdc")),
    Tool("`-finstrument-functions`, empty hooks", "gcc", flags=("-finstrument-functions",)),
]


def tools_for(bench: Bench, *only_here: Tool) -> list[Tool]:
    """Each compiler without probes comes first: it is the base of the others' figures."""
    return [PLAIN[0], OURS[0]] if bench.quick else [*PLAIN, *OURS, *only_here, *PEERS]


@dataclass(frozen=True)
class Footprint:
    code: int  # With constants and descriptors.
    data: int  # Initialised, so it takes both flash and RAM.
    zeros: int

    @property
    def flash(self) -> int:
        return self.code + self.data

    @property
    def ram(self) -> int:
        return self.data + self.zeros


# Clang gets its best case: its records and names can stay on the host, and its counters need no
# image in flash. Unwind tables are left out too, since only Clang makes them for C.
NOT_IN_IMAGE = ("__llvm_prf_data", "__llvm_prf_names", ".ARM.exidx", ".ARM.extab")
CLANG_COUNTERS = ("__llvm_prf_cnts", "__llvm_prf_bits")


def footprint(bench: Bench, objects: Sequence[Path],
              left_out: tuple[str, ...] = NOT_IN_IMAGE) -> Footprint:
    code = data = zeros = 0
    for file in json.loads(bench.run("llvm-readelf-19", "--elf-output-style=JSON", "-S", *objects)):
        for section in (entry["Section"] for entry in file["Sections"]):
            name = section["Name"]["Name"]
            flags = {flag["Name"] for flag in section["Flags"]["Flags"]}
            if "SHF_ALLOC" not in flags or name.startswith(left_out):
                continue
            if section["Type"]["Name"] == "SHT_NOBITS" or name in CLANG_COUNTERS:
                zeros += section["Size"]
            elif "SHF_WRITE" in flags:
                data += section["Size"]
            else:
                code += section["Size"]
    return Footprint(code, data, zeros)


def compile_for_target(bench: Bench, tool: Tool, sources: Sequence[Path],
                       *flags: Argument) -> list[Path]:
    objects = [bench.folder / f"{source.stem}.o" for source in sources]
    for source, output in zip(sources, objects):
        bench.run(*tool.command(TARGET_COMPILERS), "-Os", *flags, "-c", source, "-o", output)
    return objects
