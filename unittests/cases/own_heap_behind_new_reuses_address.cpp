// A replaced new that keeps the size in front of each block draws no error when an address is used again.
// COVERAGE ONLY
#include <cstdio>
#include <cstdlib>
#include <new>
#include <memory>
#include <string>
void *volatile keep;
static std::size_t in_use;
__attribute__((noinline)) void *operator new(std::size_t n) {
  auto *raw = static_cast<std::size_t *>(std::malloc(n + 16));
  in_use += raw[0] = n;
  return raw + 2;
}
__attribute__((noinline)) void operator delete(void *p) noexcept {
  if (!p) return;
  auto *raw = static_cast<std::size_t *>(p) - 2;
  in_use -= raw[0];
  std::free(raw);
}
__attribute__((noinline)) void operator delete(void *p, std::size_t) noexcept { operator delete(p); }
struct Frame { char bytes[24]; };
int main() {
  Frame *a = new Frame;
  keep = a;
  delete a;
  { std::unique_ptr<Frame> b(new Frame); keep = b.get(); }
  Frame *c = std::make_unique<Frame>().release();
  keep = c;
  delete c;
  { std::string s(100, 'x'); keep = s.data(); }
  Frame *d = new Frame[3];
  keep = d;
  delete[] d;
  std::printf("%zu\n", in_use);
}
