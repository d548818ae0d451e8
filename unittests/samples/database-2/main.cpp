#include <csetjmp>
#include <cstdlib>
constexpr bool Loud = false;
static std::jmp_buf back;
void *operator new(std::size_t size, int) { return std::malloc(size); }
static void fail() { std::longjmp(back, 1); }
int spare() { return 0; }
int main(int count, char **) {
  if (Loud && count)
    return 2;
  if (!setjmp(back))
    fail();
  return *new (1) int(0);
}
