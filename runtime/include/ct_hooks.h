/* What RTOS hooks and allocator wrappers call. Each function sends one whole event with interrupts
   off, to wherever TAG_DEST says, and may be called from any task or interrupt. With several
   cores, call each on the core that it concerns. */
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

/* Kernel objects and waits; see docs/waits.md. A port calls these only `#if CT_WAITS`. An object's
   ID is not 0, `kind` is CT_MUTEX or its kin, and `name` is as for a task. */
void ct_object_create(_ct_tag_t id, unsigned kind, const char *name) CT_REENTRANT;
void ct_object_rename(_ct_tag_t id, const char *name) CT_REENTRANT;
void ct_object_delete(_ct_tag_t id) CT_REENTRANT;

/* What it holds now, and the most that it can hold, or 0. Each give adds one, each take takes one.
 */
void ct_object_level(_ct_tag_t id, _ct_tag_t count, _ct_tag_t capacity) CT_REENTRANT;

/* The running task or interrupt has got it, or an item from it; has given it, or an item to it; or
   has given up on either, which after a wait is a timeout. */
void ct_object_take(_ct_tag_t id) CT_REENTRANT;
void ct_object_give(_ct_tag_t id) CT_REENTRANT;
void ct_object_miss(_ct_tag_t id) CT_REENTRANT;

/* The kernel has done so in the name of a task that waits. */
void ct_object_take_for(_ct_tag_t id, _ct_tag_t task) CT_REENTRANT;
void ct_object_give_for(_ct_tag_t id, _ct_tag_t task) CT_REENTRANT;

/* The running task is about to block, in order to take `object`; 0 for a sleep. */
void ct_task_wait(_ct_tag_t object) CT_REENTRANT;
/* The same, in order to give to an object that is full. */
void ct_task_wait_for_room(_ct_tag_t object) CT_REENTRANT;

/* It can run. Whoever runs has woken it, unless ct_task_timeout came first. */
void ct_task_ready(_ct_tag_t task) CT_REENTRANT;
void ct_task_timeout(_ct_tag_t task) CT_REENTRANT;

/* It is stopped, with nothing to wait for but ct_task_ready. */
void ct_task_suspend(_ct_tag_t task) CT_REENTRANT;

/* Its own priority; higher is more urgent. */
void ct_task_priority(_ct_tag_t task, unsigned priority) CT_REENTRANT;
/* The priority that it runs at for the sake of a mutex; its own, when that is over. */
void ct_task_inherit(_ct_tag_t task, unsigned priority) CT_REENTRANT;

/* Around a call of the kernel, so that its events carry the site in `tag`. */
void ct_blocking_call(_ct_tag_t tag) CT_REENTRANT;
void ct_blocking_call_end(void) CT_REENTRANT;

/* A stack that grows down to `lowest`; see docs/stacks.md. `paint` is the 32-bit word with which
   the kernel has filled it, or one of the two below. Dumps read the stack until it is ended. */
#define CT_NOT_PAINTED 1UL
#define CT_PAINTED_WITH_ADDRESSES 2UL /* each word holds its own */
void ct_task_stack(_ct_tag_t task, const volatile void *lowest, _ct_tag_t bytes,
                   unsigned long paint) CT_REENTRANT;
/* Sends the task's last mark. Call it before the stack is freed, and before ct_task_delete. */
void ct_task_stack_end(_ct_tag_t task) CT_REENTRANT;
/* Sends the marks of all as events, for a program that makes no dump. */
void ct_send_stack_marks(void) CT_REENTRANT;

/* `tag` is the wrapper's last argument, or another of the class CT_TAG_ALLOCATE or CT_TAG_FREE as
   the function says. Send a free before the call, an allocation after it. */
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__clang__)
__attribute__((__access__(__none__, 3))) /* or GCC warns that a new block is not initialised */
#endif
void ct_allocated(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block,
                  _ct_tag_t size) CT_REENTRANT;
void ct_freed(_ct_tag_t tag, _ct_tag_t heap, const volatile void *block) CT_REENTRANT;
void ct_memory_error(_ct_tag_t tag, _ct_tag_t code, const volatile void *block,
                     _ct_tag_t size) CT_REENTRANT;

/* The pool is gone, and its blocks with it. */
void ct_heap_end(_ct_tag_t heap) CT_REENTRANT;

/* Any event: `count` data tags in the order sent, then the control tag. */
void ct_event(_ct_tag_t tag, const _ct_tag_t *data, unsigned count) CT_REENTRANT;

/* This core's interrupts off, and back as they were, for a hook that keeps state of its own. These
   nest. */
unsigned long ct_lock(void) CT_REENTRANT;
void ct_unlock(unsigned long state) CT_REENTRANT;

/* CT_CORE_ID(), which holds only while the caller cannot move, as under ct_lock. It is not checked
   against CT_CORES. A runtime for one core lacks it, so hooks for several do not link with that. */
unsigned ct_core_id(void);

/* Cortex-M: for the SVCall vector, if tasks are unprivileged. Compile the runtime with
   CT_SVC_HANDLER set to the name of the handler that was there. */
void ct_svc_handler(void);

#ifdef __cplusplus
}
#endif

#endif
