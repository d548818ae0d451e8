void tests_done(void);

volatile int limit = 10, total;

static int classify(int value) {
  if (value < 0 || value > limit)
    return -1; /* outside */
  if (value == 100)
    return 100; /* never */
  return value & 1; /* inside */
}

int unused(int value) { return value ? 1 : 2; }

int main(void) {
  for (int value = 0; value < 12; value++)
    total += classify(value);
  tests_done();
  for (;;)
    total++; /* afterwards */
}
