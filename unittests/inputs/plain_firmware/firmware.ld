ENTRY(Reset_Handler)

SECTIONS {
  .text flash : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.* .srodata*) . = ALIGN(8); }
  .note.gnu.build-id : { *(.note.gnu.build-id) }
  flash_end = .;
  .data ram : AT(flash_end) {
    data_start = .;
    *(.data .data.* .sdata .sdata.*)
    . = ALIGN(4);
    data_end = .;
  }
  data_image = LOADADDR(.data);
  .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* .sbss .sbss.* COMMON) . = ALIGN(4); bss_end = .; }
  .noinit (NOLOAD) : { *(.noinit .noinit.*) }
  stack_end = ram + 16K;
  /DISCARD/ : { *(.ARM.exidx* .eh_frame) }
}
