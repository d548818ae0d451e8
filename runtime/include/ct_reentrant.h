/* On the 8051, parameters and locals are static unless a function is declared otherwise. */
#ifndef CT_REENTRANT_H
#define CT_REENTRANT_H

#ifdef __SDCC_mcs51
#define CT_REENTRANT __reentrant
#else
#define CT_REENTRANT
#endif

#endif
