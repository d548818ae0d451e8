#define SYS_INIT(function, level, priority) int kernel_start(void) { return function(); }
