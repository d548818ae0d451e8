/* Arm MPS2 with the AN505 image: a Cortex-M33. All runs in the Secure state. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x10000000, LENGTH = 4M
  RAM (rwx) : ORIGIN = 0x38000000, LENGTH = 4M
}
INCLUDE sections.ld
