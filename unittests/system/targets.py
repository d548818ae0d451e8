"""Builds firmware for the boards in examples/board, and runs it under QEMU."""
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from workspace import ROOT, RUNTIME, Argument, Workspace

BOARDS = ROOT / "examples" / "board"
SOFTWARE_PROBE = "-DTAG_DEST=CT_DEVICE_DRV"
SEMIHOSTING = ("-semihosting-config", "enable=on,target=native")

# The C library's allocator wrappers are left to the programs that have a C library.
RUNTIME_SOURCES = sorted(path for path in (RUNTIME / "src").glob("*.c")
                         if not path.name.startswith("ct_malloc"))


@dataclass(frozen=True)
class Target:
    board: str
    port: str
    compiler: tuple[str, ...]
    emulator: tuple[str, ...]
    ram: int  # Its first address, as the ELF file gives it.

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

    def command(self, elf: str = "app.elf", serial: str = "file:run.ctc") -> list[str]:
        return [*self.emulator, "-display", "none", "-monitor", "none", "-nic", "none",
                "-serial", serial, "-icount", "shift=0,sleep=off",
                "-bios" if self is AVR else "-kernel", elf]

    def run(self, work: Workspace, *options: str, status: int = 0) -> bytes:
        """Runs app.elf to its end. What the UART sent is returned, and left in run.ctc."""
        if self is AVR:
            self.run_until_halted(work)
        else:
            work.run(*self.command(), *options, status=status, timeout=60)
        return (work.folder / "run.ctc").read_bytes()

    def run_until_halted(self, work: Workspace) -> None:
        """For a board that cannot switch itself off. Leaves 8 KiB of its RAM in ram.bin."""
        uart = work.write("run.ctc", b"")
        with subprocess.Popen([*self.command(), "-monitor", "stdio"], cwd=work.folder, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as qemu:
            deadline = time.monotonic() + 60
            while not uart.read_bytes().endswith(b"halted\n") and qemu.poll() is None \
                    and time.monotonic() < deadline:
                time.sleep(0.05)
            qemu.communicate(f'stop\npmemsave {self.ram} 8192 "ram.bin"\nquit\n')
        assert uart.read_bytes().endswith(b"halted\n")

    def debug(self, work: Workspace, *commands: str) -> str:
        """Gives GDB the commands, with app.elf halted at its reset. Returns what GDB printed."""
        script = [f"target remote | exec timeout 60 {' '.join(self.command())} -S -gdb stdio",
                  f"source {RUNTIME / 'gdb' / 'ct.py'}", *commands, "kill"]
        done = work.run("gdb-multiarch", "-nx", "-batch", "app.elf",
                        *(f"-ex={line}" for line in script), status=None, timeout=60)
        return done.stdout + done.stderr


CORTEX_M3 = Target("mps2-an385", "cortex-m", ("arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb"),
                   ("qemu-system-arm", "-M", "mps2-an385", *SEMIHOSTING), 0x20000000)
CORTEX_M0 = Target("microbit", "cortex-m", ("arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb"),
                   ("qemu-system-arm", "-M", "microbit", *SEMIHOSTING), 0x20000000)
RISCV32 = Target("riscv-virt", "riscv",
                 ("riscv64-unknown-elf-gcc", "-march=rv32imac", "-misa-spec=2.2", "-mabi=ilp32",
                  "-ffreestanding"),
                 ("qemu-system-riscv32", "-M", "virt", "-bios", "none"), 0x80100000)
POWERPC = Target("ppce500", "powerpc",
                 ("powerpc-linux-gnu-gcc", "-mcpu=8548", "-msoft-float", "-ffreestanding",
                  "-fno-pie", "-static", "-fno-asynchronous-unwind-tables", "-Wl,--build-id=none"),
                 ("qemu-system-ppc", "-M", "ppce500"), 0x200000)
AVR = Target("mega2560", "avr", ("avr-gcc", "-mmcu=atmega2560", "-DCT_BUFFER_BYTES=1024"),
             ("qemu-system-avr", "-M", "mega2560"), 0x800200)
