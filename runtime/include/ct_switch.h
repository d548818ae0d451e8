/* Chooses at run time which functions of a --calls=switchable build send entry and exit events. */
#ifndef CT_SWITCH_H
#define CT_SWITCH_H

#ifdef __cplusplus
extern "C" {
#endif

/* `patterns` is a list of function names, separated by commas, in which * stands for any text and
   ? for one character. A name after a minus sign is taken out again: "uart_*,-uart_poll".
   Each returns the number of probes that matched, or -1 if the code cannot be written. */
int ct_calls_enable(const char *patterns);
int ct_calls_disable(const char *patterns);

#ifdef __cplusplus
}
#endif

#endif
