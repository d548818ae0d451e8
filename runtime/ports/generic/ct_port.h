/* Any chip and compiler: the application defines these two functions. They must nest, and may be
   empty if no interrupt or other task runs instrumented code. */
#ifndef CT_PORT_H
#define CT_PORT_H

typedef unsigned long ct_lock_t;

ct_lock_t ct_port_lock(void);
void ct_port_unlock(ct_lock_t state);

#endif
