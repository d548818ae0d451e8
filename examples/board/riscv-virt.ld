/* QEMU's virt machine, with no firmware. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x80000000, LENGTH = 1M
  RAM (rwx) : ORIGIN = 0x80100000, LENGTH = 1M
}
INCLUDE sections.ld
