// Stands in for what the static LLVM and libstdc++ take from a glibc newer than 2.34.
#include <cstdint>
#include <cstdlib>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name.
extern "C" uint32_t __wrap_arc4random() {
  uint32_t Number = 0;
  if (getentropy(&Number, sizeof Number) != 0)
    std::abort(); // As glibc's does.
  return Number;
}
