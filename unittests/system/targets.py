"""Builds firmware for the boards in examples/board, and runs it under QEMU."""
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence

from workspace import ROOT, RUNTIME, Argument, Workspace

BOARDS = ROOT / "examples" / "board"
SOFTWARE_PROBE = "-DTAG_DEST=CT_DEVICE_DRV"
SEMIHOSTING = ("-semihosting-config", "enable=on,target=native")

# The C library's allocator wrappers are left to the programs that have a C library.
RUNTIME_SOURCES = sorted(path for path in (RUNTIME / "src").glob("*.c")
                         if not path.name.startswith("ct_malloc"))

RAM_SEED = int(os.environ.get("CT_RAM_SEED", 1))
KIB, MIB = 1 << 10, 1 << 20


@dataclass(frozen=True)
class Target:
    board: str
    port: str
    compiler: tuple[str, ...]
    emulator: tuple[str, ...]
    ram: int  # Its first address, as the ELF file gives it.
    ram_bytes: int

    def flags(self) -> list[str]:
        return [*self.compiler, "-Os", "-g", "-ffunction-sections", "-fdata-sections",
                SOFTWARE_PROBE, f"-I{BOARDS}", f"-I{RUNTIME / 'include'}",
                f"-I{RUNTIME / 'ports' / self.port}"]

    def link_flags(self) -> list[str]:
        if self is AVR:
            return ["-Wl,--gc-sections"]
        return ["-nostartfiles", "-Wl,--gc-sections", f"-L{BOARDS}", f"-L{RUNTIME / 'ld'}",
                f"-T{BOARDS / self.board}.ld"]

    def board_sources(self) -> list[Path]:
        return [BOARDS / "board.c", BOARDS / f"{self.board}.c"]

    def build(self, work: Workspace, sources: Sequence[Argument], flags: Sequence[str] = (),
              instrument: Sequence[str] = ("--coverage=decision",), plain: Sequence[Argument] = (),
              libraries: Sequence[str] = ("-nostdlib", "-lgcc")) -> None:
        """Makes app.elf of `sources`, through ct-cc, and of `plain`, the board and the runtime."""
        objects = [f"{Path(source).stem}.o" for source in sources]
        for source, output in zip(sources, objects):
            work.run("ct-cc", *instrument, *self.flags(), *flags, "-c", source, "-o", output)
        work.run(*self.flags(), *flags, *self.link_flags(), *objects, *plain,
                 *self.board_sources(), *RUNTIME_SOURCES, *libraries, "-o", "app.elf")

    def power_on(self, seed: int = RAM_SEED) -> list[str]:
        """Goes before QEMU's name. Every reset then fills RAM with noise, as a power cut would."""
        return [sys.executable, "-S", str(Path(__file__).with_name("power_on.py")),
                str(self.ram), str(self.ram_bytes), str(seed)]

    def command(self, elf: str = "app.elf", serial: str = "file:run.ctc",
                seed: Optional[int] = RAM_SEED) -> list[str]:
        """With no seed, RAM starts as zeros and outlives a reset."""
        return [*([] if seed is None else self.power_on(seed)), *self.emulator,
                "-display", "none", "-monitor", "none", "-nic", "none",
                "-serial", serial, "-icount", "shift=0,sleep=off",
                "-bios" if self is AVR else "-kernel", elf]

    def run(self, work: Workspace, *options: str, status: int = 0, seed: int = RAM_SEED) -> bytes:
        """Runs app.elf to its end. What the UART sent is returned, and left in run.ctc."""
        if self is AVR:
            self.run_until_halted(work)
        else:
            work.run(*self.command(seed=seed), *options, status=status, timeout=60)
        return (work.folder / "run.ctc").read_bytes()

    def run_until_halted(self, work: Workspace) -> None:
        """For a board that cannot switch itself off. Leaves its RAM in ram.bin."""
        uart = work.write("run.ctc", b"")
        with subprocess.Popen([*self.command(), "-monitor", "stdio"], cwd=work.folder, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as qemu:
            deadline = time.monotonic() + 60
            while not uart.read_bytes().endswith(b"halted\n") and qemu.poll() is None \
                    and time.monotonic() < deadline:
                time.sleep(0.05)
            qemu.communicate(f'stop\npmemsave {self.ram} {self.ram_bytes} "ram.bin"\nquit\n')
        assert uart.read_bytes().endswith(b"halted\n")

    def debug(self, work: Workspace, *commands: str, seed: Optional[int] = RAM_SEED) -> str:
        """Gives GDB the commands, with app.elf halted at its reset. Returns what GDB printed."""
        machine = shlex.join(self.command(seed=seed))
        script = [f"target remote | exec timeout 60 {machine} -S -gdb stdio",
                  f"source {RUNTIME / 'gdb' / 'ct.py'}", *commands, "kill"]
        done = work.run("gdb-multiarch", "-nx", "-batch", "app.elf",
                        *(f"-ex={line}" for line in script), status=None, timeout=60)
        return done.stdout + done.stderr


def cortex_m(board: str, options: str, ram: int = 0x20000000, ram_bytes: int = 4 * MIB) -> Target:
    return Target(board, "cortex-m", ("arm-none-eabi-gcc", *options.split(), "-mthumb"),
                  ("qemu-system-arm", "-M", board, *SEMIHOSTING), ram, ram_bytes)


CORTEX_M0 = cortex_m("microbit", "-mcpu=cortex-m0", ram_bytes=16 * KIB)
CORTEX_M3 = cortex_m("mps2-an385", "-mcpu=cortex-m3")
CORTEX_M4F = cortex_m("mps2-an386", "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16")
CORTEX_M7 = cortex_m("mps2-an500", "-mcpu=cortex-m7 -mfloat-abi=hard -mfpu=fpv5-d16")
CORTEX_M33 = cortex_m("mps2-an505", "-mcpu=cortex-m33 -mfloat-abi=hard -mfpu=fpv5-sp-d16",
                      ram=0x38000000)
RISCV32 = Target("riscv-virt", "riscv",
                 ("riscv64-unknown-elf-gcc", "-march=rv32imac", "-misa-spec=2.2", "-mabi=ilp32",
                  "-ffreestanding"),
                 ("qemu-system-riscv32", "-M", "virt", "-bios", "none"), 0x80100000, MIB)
POWERPC = Target("ppce500", "powerpc",
                 ("powerpc-linux-gnu-gcc", "-mcpu=8548", "-msoft-float", "-ffreestanding",
                  "-fno-pie", "-static", "-fno-asynchronous-unwind-tables", "-Wl,--build-id=none"),
                 ("qemu-system-ppc", "-M", "ppce500"), 0x200000, MIB)
AVR = Target("mega2560", "avr", ("avr-gcc", "-mmcu=atmega2560", "-DCT_BUFFER_BYTES=1024"),
             ("qemu-system-avr", "-M", "mega2560"), 0x800200, 8 * KIB)

# For the examples' Makefiles.
NOISY_QEMU = shlex.join([*CORTEX_M3.power_on(), "qemu-system-arm"])
