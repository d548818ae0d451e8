/* The runtime takes its timestamps from the board's counter. */
#include "board.h"

#define CT_CLOCK_READ() BOARD_COUNTER
#define CT_CLOCK_HZ BOARD_HZ
