/* The layout that the boards share. Each gives the regions FLASH and RAM. */
ENTRY(Reset_Handler)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.*) *(.rodata .rodata.* .srodata* .sdata2* .got*) } > FLASH
  .ct_units : { INCLUDE ct_units.ld } > FLASH
  ct_switches : { INCLUDE ct_switches.ld } > FLASH
  .ARM.extab : { *(.ARM.extab*) } > FLASH
  .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; } > FLASH
  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(SORT(.init_array.*) .init_array))
    __init_array_end = .;
  } > FLASH

  .data : ALIGN(8) {
    board_data = .;
    *(.data .data.* .sdata .sdata.* .ramfunc*)
    . = ALIGN(4);
    board_data_end = .;
  } > RAM AT > FLASH
  board_data_image = LOADADDR(.data);
  .bss (NOLOAD) : ALIGN(8) {
    board_bss = .;
    *(.bss .bss.* .sbss .sbss.* COMMON)
    . = ALIGN(4);
    board_bss_end = .;
  } > RAM
  .noinit (NOLOAD) : ALIGN(8) { *(.noinit .noinit.*) . = ALIGN(8); } > RAM

  /* The C library's heap grows up from here, and the stack down to meet it. */
  end = .;
  board_stack_end = ORIGIN(RAM) + LENGTH(RAM);
}
