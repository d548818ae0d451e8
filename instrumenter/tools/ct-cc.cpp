// Stands in front of a compiler and instruments what it compiles.
#include "formats/support/Files.h"
#include "instrumenter/driver/CompilerWrapper.h"
#include "instrumenter/driver/FatalErrors.h"
#include <malloc.h>

using namespace llvm;

static constexpr StringLiteral Overview = R"(instruments C and C++ while your compiler builds them

  ct-cc [options] COMPILER ARGS...

  make CC="ct-cc --memory gcc" && ./program && ct-report coverage *.ctc
)";

int main(int Count, char **Values) {
#ifdef M_ARENA_MAX
  // Our threads take turns, and a thread's own arena grows by a system call for each page.
  mallopt(M_ARENA_MAX, 1);
#endif
  ct::reportFatalErrorsAs("ct-cc");
  ct::Options Given("ct-cc");
  ct::Words Arguments(Values, Values + Count);
  auto Command = Arguments.begin() + Given.commandStart(Arguments);
  if (!Given.parse({Arguments.begin(), Command}, Overview))
    return 2;
  if (Command == Arguments.end())
    return ct::reportError("ct-cc",
                           createStringError("name a compiler, as in `ct-cc gcc -c main.c`"));
  Expected<int> Status = ct::runInstrumented(Given, {Command, Arguments.end()});
  return Status ? *Status : ct::reportError("ct-cc", Status.takeError());
}
