#define SECOND
#include "../basic_macros_and_headers.c"
