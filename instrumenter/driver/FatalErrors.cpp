#include "instrumenter/driver/FatalErrors.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

namespace ct {

/// Allocates nothing.
[[noreturn]] static void exitWith(void *Tool, const char *Cause) {
  llvm::errs() << static_cast<const char *>(Tool) << ": error: " << Cause
               << "; if address space is limited (ulimit -v), raise that limit\n";
  _exit(2);
}

void reportFatalErrorsAs(const char *Tool) {
  void *Name = const_cast<char *>(Tool);
  llvm::install_bad_alloc_error_handler(
      [](void *Given, const char *, bool) { exitWith(Given, "out of memory"); }, Name);
  llvm::install_fatal_error_handler(
      [](void *Given, const char *Cause, bool) { exitWith(Given, Cause); }, Name);
  llvm::install_out_of_memory_new_handler();
}

} // namespace ct
