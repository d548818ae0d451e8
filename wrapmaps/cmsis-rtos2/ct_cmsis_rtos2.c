/* The CMSIS-RTOS2 port. The wrappers serve any kernel; the hooks are RTX5's, built from source
   with OS_EVR_THREAD, and override its weak Event Recorder functions. RTX has no interrupt hooks.
 */
#include "ct_wrappers.c"

#include "../common/ct_scheduler.h"

#if CT_WAITS && defined(__has_include)
#if !__has_include("rtx_os.h")
#pragma message("ct: waits are not recorded: that needs RTX5, with rtx_os.h on the include path")
#undef CT_WAITS
#endif
#endif

#if CT_WAITS
#include "ct_rtx_waits.c"
#else
#define ct_waits_create(thread)
#define ct_waits_delete(thread)
#endif

void EvrRtxThreadCreated(osThreadId_t thread, uint32_t entry, const char *name);
void EvrRtxThreadSwitched(osThreadId_t thread);
void EvrRtxThreadDestroyed(osThreadId_t thread);

void EvrRtxThreadCreated(osThreadId_t thread, uint32_t entry, const char *name) {
  (void)entry;
  ct_task_create((_ct_tag_t)thread, name);
  ct_waits_create(thread);
}

void EvrRtxThreadSwitched(osThreadId_t thread) { ct_scheduler_run((_ct_tag_t)thread); }

void EvrRtxThreadDestroyed(osThreadId_t thread) {
  ct_waits_delete(thread);
  ct_scheduler_delete((_ct_tag_t)thread);
}
