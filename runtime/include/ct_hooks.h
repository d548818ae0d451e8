/* What RTOS hooks and allocator wrappers call. Each function sends one whole event with interrupts
   off, to wherever TAG_DEST says, and may be called from any task or interrupt. */
#ifndef CT_HOOKS_H
#define CT_HOOKS_H

#include "ct_reentrant.h"
#include "ct_rtos.h"
#include "ct_tags.h"

#ifdef __cplusplus
extern "C" {
#endif

/* By name, cut to 31 bytes, or by ID if `name` is null. */
void ct_task_create(_ct_tag_t id, const char *name) CT_REENTRANT;
void ct_task_enter(_ct_tag_t id) CT_REENTRANT;
void ct_task_exit(_ct_tag_t id) CT_REENTRANT;
void ct_task_delete(_ct_tag_t id) CT_REENTRANT;

/* The same task goes on under another name. A null or empty one changes nothing. */
void ct_task_rename(_ct_tag_t id, const char *name) CT_REENTRANT;

/* An exit and an enter at the same time, for much less than the two calls cost. */
void ct_task_switch(_ct_tag_t from, _ct_tag_t to) CT_REENTRANT;

/* Any task event by name, or by ID if `name` is null: `event` is CT_TAG_TASK_ENTER or its kin. */
void ct_task_event(_ct_tag_t event, _ct_tag_t id, const char *name) CT_REENTRANT;

void ct_isr_enter(unsigned number) CT_REENTRANT;
void ct_isr_exit(unsigned number) CT_REENTRANT;

/* `tag` is the wrapper's last argument, or another of the class CT_TAG_ALLOCATE or CT_TAG_FREE as
   the function says. Send a free before the call, an allocation after it. */
void ct_allocated(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block,
                  _ct_tag_t size) CT_REENTRANT;
void ct_freed(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block) CT_REENTRANT;
void ct_memory_error(_ct_tag_t tag, _ct_tag_t code, const volatile void *block,
                     _ct_tag_t size) CT_REENTRANT;

/* The pool is gone, and its blocks with it. */
void ct_heap_end(_ct_tag_t heap) CT_REENTRANT;

/* Any event: `count` data tags in the order sent, then the control tag. */
void ct_event(_ct_tag_t tag, const _ct_tag_t *data, unsigned count) CT_REENTRANT;

/* Interrupts off, and back as they were, for a hook that keeps state of its own. These nest. */
unsigned long ct_lock(void) CT_REENTRANT;
void ct_unlock(unsigned long state) CT_REENTRANT;

/* Cortex-M: for the SVCall vector, if tasks are unprivileged. Compile the runtime with
   CT_SVC_HANDLER set to the name of the handler that was there. */
void ct_svc_handler(void);

#ifdef __cplusplus
}
#endif

#endif
