"""power_on.py ADDRESS BYTES SEED QEMU ARGUMENTS...: becomes QEMU, with noise in that RAM.

A chip's RAM holds anything at power-on. QEMU's holds zeros, and its loader clears .bss too."""
import os
import random
import struct
import sys


def noise(size: int, seed: int) -> bytes:
    return random.Random(seed).randbytes(size)


def as_flashed(elf: bytes) -> bytes:
    """The 32-bit ELF file with each segment cut to the bytes that the file holds."""
    image, order = bytearray(elf), "<" if elf[5] == 1 else ">"
    table, size, count = struct.unpack_from(f"{order}28xI10xHH", elf)
    for header in range(table, table + size * count, size):
        image[header + 20:header + 24] = elf[header + 16:header + 20]
    return bytes(image)


def as_file(content: bytes) -> str:
    descriptor = os.memfd_create("power-on", 0)
    os.write(descriptor, content)
    return f"/proc/self/fd/{descriptor}"


def main() -> None:
    address, size, seed, *qemu = sys.argv[1:]
    at = qemu.index("-kernel" if "-kernel" in qemu else "-bios") + 1
    with open(qemu[at], "rb") as elf:
        qemu[at] = as_file(as_flashed(elf.read()))
    fill = f"loader,file={as_file(noise(int(size), int(seed)))},addr={address},force-raw=on"
    os.execvp(qemu[0], [*qemu, "-device", fill])


if __name__ == "__main__":
    main()
