/* Where the runtime keeps things on a chip with several kinds of RAM. Include it before any
   function is defined.

     CT_SMALL_STACK   dumps are made by ct_stream.h
     CT_STATE         qualifies what every dump needs
     CT_BULK          qualifies the rest */
#ifndef CT_MEMORIES_H
#define CT_MEMORIES_H

#ifdef __SDCC_mcs51
/* Static locals would take most of the direct RAM for good, and be overwritten by interrupts. */
#pragma stackauto
#define CT_SMALL_STACK 1
#define CT_BULK __xdata
#ifdef __SDCC_MODEL_SMALL
#define CT_STATE __idata
#else
#define CT_STATE
#endif
#else
#define CT_BULK
#define CT_STATE
#endif

#ifndef CT_SMALL_STACK
#define CT_SMALL_STACK 0
#endif

#ifdef __SDCC
/* It warns of each branch that a setting rules out. */
#pragma disable_warning 110
#pragma disable_warning 126
#endif

#endif
