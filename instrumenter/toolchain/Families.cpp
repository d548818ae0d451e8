#include "instrumenter/toolchain/Toolchain.h"

namespace ct {

const Toolchain &toolchainFor(const PredefinedMacros &Defined) {
  // Others define GCC's macros too, so it comes last.
  for (const Toolchain *Family :
       {&sdccToolchain(), &tinyCToolchain(), &clangToolchain(), &gccToolchain()})
    if (Family->recognises(Defined))
      return *Family;
  return genericToolchain();
}

} // namespace ct
