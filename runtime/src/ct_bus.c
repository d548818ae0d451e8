/* Events as plain tags, for a hardware probe or the application's own ctTag and ctDataTag. */
#define CT_BUS_C
#include "../include/ct_hooks.h"
#include "ct_target.h"

#if CT_SOFTWARE_PROBE

CT_WARN_OF(ct_port, "compile this file with -DTAG_DEST=CT_DEVICE_DRV, as the runtime was")
CT_WARN_OF(ct_ctrl_port, "compile this file with -DTAG_DEST=CT_DEVICE_DRV, as the runtime was")

#else

#if !defined(TAG_DEST) || TAG_DEST != CT_DEVICE_DRV
CT_WARN_OF(ctTag,
           "this file has TAG_DEST=CT_DEVICE_DRV and the runtime has not; give both the same")

#ifndef CT_OWN_PORTS
volatile _ct_tag_t ct_port[2];
#endif

/* The pointers are anything until start-up has copied .data, and so are the words around them. */
#if defined(__GNUC__) && defined(__ELF__) && !defined(__clang__)
#define IN_ORDER __attribute__((__section__(".data"), __no_reorder__))
#elif defined(__GNUC__) && defined(__ELF__)
#define IN_ORDER __attribute__((__section__(".data")))
#else
#define IN_ORDER
#endif
#define COPIED 0x6b1d52e7UL
IN_ORDER volatile uint32_t ct_before_ports = COPIED;
IN_ORDER volatile _ct_tag_t *ct_ctrl_port = &ct_port[0];
IN_ORDER volatile _ct_tag_t *ct_data_port = &ct_port[1];
IN_ORDER volatile uint32_t ct_after_ports = COPIED;

void ct_map_ports(volatile void *ports) {
  ct_lock_t lock = ct_lock_all();
  ct_ctrl_port = (volatile _ct_tag_t *)ports;
  ct_data_port = ct_ctrl_port + 1;
  ct_unlock_all(lock);
}
#endif

#if defined(TAG_DEST) && TAG_DEST != CT_DEVICE_DRV
#define PORTS_ARE_KNOWN (ct_before_ports == COPIED && ct_after_ports == COPIED)
#else
#define PORTS_ARE_KNOWN 1
#endif

#if CT_CORES > 1
/* There is one pair of ports, so here the cores must take turns. */
static void name_core(void) {
  static unsigned named; /* one more than the core, or 0 */
  CT_THIS_CORE;
  if (named != core + 1)
    __ct_ctrl_tag__(CT_TAG_CORE | (core & 0xffff));
  named = core + 1;
}

void ct_core_data_tag(_ct_tag_t value) {
  ct_lock_t lock = ct_lock_all();
  if (PORTS_ARE_KNOWN) {
    name_core();
    __ct_data_tag__(value);
  }
  ct_unlock_all(lock);
}

void ct_core_ctrl_tag(_ct_tag_t tag) { ct_event(tag, 0, 0); }
#else
#define name_core() ((void)0)
#endif

void ct_event(_ct_tag_t tag, const _ct_tag_t *data, unsigned count) {
  ct_lock_t lock = ct_lock_all();
  if (PORTS_ARE_KNOWN) {
    name_core();
    while (count--)
      __ct_data_tag__(*data++);
    __ct_ctrl_tag__(tag);
  }
  ct_unlock_all(lock);
}

void ct_function_enter(unsigned long site) { ct_event(CT_TAG_FUNCTION_ENTER | site, 0, 0); }

void ct_function_exit(unsigned long site) { ct_event(CT_TAG_FUNCTION_EXIT | site, 0, 0); }

void ct_probe_hit(unsigned long site) { ct_event(CT_TAG_PROBE | site, 0, 0); }

void ct_task_enter(_ct_tag_t id) { ct_event(CT_TAG_TASK_ENTER | CT_TAG_BY_ID, &id, 1); }

void ct_task_exit(_ct_tag_t id) { ct_event(CT_TAG_TASK_EXIT | CT_TAG_BY_ID, &id, 1); }

void ct_task_switch(_ct_tag_t from, _ct_tag_t to) {
  ct_lock_t lock = ct_port_lock();
  ct_task_exit(from);
  ct_task_enter(to);
  ct_port_unlock(lock);
}

void ct_allocated(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block, _ct_tag_t size) {
  _ct_tag_t data[3];
  CT_SEND_ALLOCATION_BACKTRACE(tag);
  data[0] = heap;
  data[1] = (uintptr_t)block;
  data[2] = size;
  ct_event(tag, data, tag < CT_TAG_FREE ? 3 : 2);
}

void ct_freed(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block) {
  ct_allocated(tag, heap, block, 0);
}

/* Whatever watches the tags keeps the time. */
void ct_clock_tick(void) {}

#endif
