/* The STM8, with SDCC 4.2 or later. */
#ifndef CT_PORT_H
#define CT_PORT_H

/* The linker gathers no sections. */
#ifndef CT_UNIT_TABLE
#define CT_UNIT_TABLE
#endif

#ifdef __SDCC_MODEL_LARGE
#define CT_RETURN "retf"
#else
#define CT_RETURN "ret"
#endif

typedef uint8_t ct_lock_t;

/* The state is the register CC, passed in A. */
static ct_lock_t ct_port_lock(void) __sdcccall(1) __naked {
  __asm__("push cc\npop a\nsim\n" CT_RETURN);
}

static void ct_port_unlock(ct_lock_t state) __sdcccall(1) __naked {
  (void)state;
  __asm__("push a\npop cc\n" CT_RETURN);
}

#endif
