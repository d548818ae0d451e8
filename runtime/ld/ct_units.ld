/* Puts the descriptors of instrumented units into flash, for a runtime that is linked without ct-cc.
   In a linker script's SECTIONS, after the code:

     .ct_units : { INCLUDE ct_units.ld } > FLASH

   and give the linker -L with this folder, before -T. The second section has no KEEP: each of its
   descriptors goes when --gc-sections drops the counters. */
. = ALIGN(8);
__start_ct_units = .;
KEEP(*(ct_units))
*(.ct_descriptors)
__stop_ct_units = .;
