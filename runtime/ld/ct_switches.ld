/* The records of --calls=switchable. In a linker script's SECTIONS, after the code:

     ct_switches : { INCLUDE ct_switches.ld } > FLASH

   There is no KEEP: --gc-sections drops each record together with its function. */
. = ALIGN(4);
__start_ct_switches = .;
*(ct_switches)
__stop_ct_switches = .;
