/* Prints a capture in each of the ways that ct.h has. */
#include "ct.h"
#include "ct_unit.h"
#include <stdio.h>

/* The link fixes its address, which a dump holds. */
static char counters[21] __attribute__((section("fixed"))) = "twenty-one counters..";
static const struct ct_unit units[] = {{counters, 21, 1, 2, 3}, {0, 0, 4, 5, 6}};
const struct ct_unit *const ct_unit_table[] = {&units[0], &units[1], 0};

unsigned long ct_port_lock(void) { return 0; }
void ct_port_unlock(unsigned long state) { (void)state; }

static void to_file(void *file, const void *bytes, size_t size) { fwrite(bytes, 1, size, file); }

int main(int count, char **words) {
  FILE *file = fopen(words[count - 1], "wb");
  ct_drain_text(to_file, file);
  ct_dump_text_named("a", to_file, file);
  ct_mark(7);
  ct_drain_text(to_file, file);
  ct_dump_text_named("ab", to_file, file);
  ct_mark(8);
  ct_drain(to_file, file);
  ct_dump_named("abc", to_file, file);
  ct_reset();
  ct_dump(to_file, file);
  ct_dump_text(to_file, file);
  return fclose(file);
}
