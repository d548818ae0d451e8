/* Arm MPS2 with the AN500 image: a Cortex-M7. */
MEMORY {
  FLASH (rx) : ORIGIN = 0, LENGTH = 4M
  RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 4M
}
INCLUDE sections.ld
