/* QEMU's generic e500 machine. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x100000, LENGTH = 1M
  RAM (rwx) : ORIGIN = 0x200000, LENGTH = 1M
}
INCLUDE sections.ld
