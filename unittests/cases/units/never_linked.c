#define NEVER_LINKED
#include "../basic_macros_and_headers.c"
