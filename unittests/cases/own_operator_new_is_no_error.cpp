// Replaced and tagged forms of new and delete that use malloc and free draw no error, and a leak stands at its new.
// COVERAGE ONLY
#include <cstdio>
#include <cstdlib>
#include <new>
enum class Bank { fast, slow };
void *volatile keep;
__attribute__((noinline)) void *operator new(std::size_t n) { return std::malloc(n); }
__attribute__((noinline)) void *operator new(std::size_t n, Bank) { return std::malloc(n); }
__attribute__((noinline)) void operator delete(void *p) noexcept { std::free(p); }
__attribute__((noinline)) void operator delete(void *p, std::size_t) noexcept { std::free(p); }
__attribute__((noinline)) void operator delete(void *p, Bank) noexcept { std::free(p); }
struct Frame { char bytes[24]; };
int main() {
  Frame *a = new Frame;
  keep = a;
  delete a;
  Frame *b = new (Bank::fast) Frame;
  keep = b;
  delete b;
  keep = new Frame; // LEAK: 24 in 1
  std::puts("done");
}
