"""What an event costs on a RISC-V hart, with a runtime for one core and for two."""
import sys

from harness import ROOT, Bench, print_table

sys.path.append(str(ROOT / "unittests" / "system"))
from targets import RISCV32, RUNTIME_SOURCES  # type: ignore  # noqa: E402

ROUNDS = 1000
TIMER = "-DCT_CLOCK_READ()=(*(volatile uint32_t *)0x200bff8)"


def costs(bench: Bench, cores: int) -> list[str]:
    bench.run(*RISCV32.flags(), TIMER, f"-DCT_CORES={cores}", "-DCT_BUFFER_BYTES=65536",
              "-DCT_MEASURE_COST=0", *RISCV32.link_flags(), "-nostdlib",
              ROOT / "benchmarks" / "core_cost.c", *RISCV32.board_sources(), *RUNTIME_SOURCES,
              "-o", "app.elf")
    bench.run(*RISCV32.command(serial="file:uart.txt"))
    idle, *spent = map(int, (bench.folder / "uart.txt").read_text().split())
    return [str(cores), *(f"{(count - idle) / ROUNDS:.0f}" for count in spent)]


def measure(bench: Bench) -> None:
    print_table("Events on a RISC-V hart: instructions",
                ["CT_CORES", "function event", "task switch", "allocation", "take",
                 "take, with a line"],
                (costs(bench, cores) for cores in ([2] if bench.quick else [1, 2])))
