/* The descriptors of instrumented units. In a linker script's SECTIONS, after the code:

     .ct_units : { INCLUDE ct_units.ld } > FLASH

   and give the linker -L with this folder, before -T. */
. = ALIGN(8);
__start_ct_units = .;
KEEP(*(ct_units))
__stop_ct_units = .;
