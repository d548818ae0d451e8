// This step is not small, unlike that of the same name in hot.cpp.
static void step() { __asm__ volatile(".rept 900\n nop\n .endr"); }

static void tiny() {}

void elsewhere() {
  step();
  tiny();
}
