#include <stdlib.h>

static int *items[4];
static int used;

int push(int value, int urgent) {
  if (used == 4 || (value < 0 && !urgent))
    return 0;
  items[used] = malloc(sizeof(int) * (used + 1));
  *items[used++] = value;
  return 1;
}

int pop(void) {
  int value;
  switch (used) {
  case 0:
    return -1;
  default:
    value = *items[--used];
    free(items[used]);
  }
  return value;
}

void never(void) { used = 0; }
