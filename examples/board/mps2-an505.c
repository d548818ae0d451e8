#define UART ((volatile uint32_t *)0x50200000)
#include "mps2.h"
