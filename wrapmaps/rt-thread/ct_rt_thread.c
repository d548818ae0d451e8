/* The RT-Thread port. The hooks need RT_USING_HOOK. With RT_USING_COMPONENTS_INIT they set
   themselves; otherwise call ct_rt_thread_init before the first thread is made. */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#if CT_WAITS
#pragma message("ct: waits are not recorded: RT-Thread's hooks do not say what is waited for")
#endif

#ifdef RT_USING_SMP
#pragma message("ct: tasks and interrupts are not recorded: the hooks follow one core")
#elif !defined(RT_USING_HOOK)
#pragma message("ct: tasks and interrupts are not recorded: set RT_USING_HOOK")
#else
#ifndef RT_USING_COMPONENTS_INIT
#pragma message("ct: tasks are recorded only if ct_rt_thread_init is called before the first")
#endif

int ct_rt_thread_init(void);

static int ct_is_thread(rt_object_t object) {
  return rt_object_get_type(object) == RT_Object_Class_Thread;
}

static void ct_on_attach(rt_object_t object) {
  /* A name that fills its field has no terminator. */
  char name[RT_NAME_MAX + 1] = {0};
  if (!ct_is_thread(object))
    return;
  rt_strncpy(name, object->name, RT_NAME_MAX);
  ct_task_create((_ct_tag_t)object, name);
}

static void ct_on_detach(rt_object_t object) {
  if (ct_is_thread(object))
    ct_scheduler_delete((_ct_tag_t)object);
}

/* No hook reports the first thread's start, so it is entered when it is first seen running. */
static void ct_on_switch(rt_thread_t from, rt_thread_t to) {
  ct_scheduler_run((_ct_tag_t)from);
  ct_scheduler_run((_ct_tag_t)to);
}

static void ct_on_isr_enter(void) {
  ct_scheduler_run((_ct_tag_t)rt_thread_self());
  ct_scheduler_isr_enter(CT_ISR_NUMBER());
}

static void ct_on_isr_exit(void) { ct_scheduler_isr_exit(CT_ISR_NUMBER()); }

int ct_rt_thread_init(void) {
  rt_object_attach_sethook(ct_on_attach);
  rt_object_detach_sethook(ct_on_detach);
  rt_scheduler_sethook(ct_on_switch);
  rt_interrupt_enter_sethook(ct_on_isr_enter);
  rt_interrupt_leave_sethook(ct_on_isr_exit);
  return 0;
}
INIT_BOARD_EXPORT(ct_rt_thread_init);
#endif
