/* Empty hooks for -finstrument-functions. On the target, also what the peers' start-up code refers
   to: their probes run without their runtimes, whose size is left out of every figure. */

void __cyg_profile_func_enter(void *function, void *caller) {}
void __cyg_profile_func_exit(void *function, void *caller) {}

#ifndef __linux__
int __llvm_profile_runtime;
void __gcov_init(void *unit) {}
void __gcov_exit(void) {}
void __gcov_merge_add(void *counters, unsigned count) {}
#endif
