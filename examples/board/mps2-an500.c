#define UART ((volatile uint32_t *)0x40004000)
#include "mps2.h"
