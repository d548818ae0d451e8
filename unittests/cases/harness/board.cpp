// The same for a C++ case, whose renamed main has a C++ name.
#include "board.c"
