#include "analyzer/probe/Breakpoints.h"

using namespace llvm;

namespace ct {

Expected<bool> Breakpoints::set(uint64_t Address) {
  if (InHardware.contains(Address))
    return true;
  // The comparators of a Cortex-M0, M3 or M4 do not reach RAM.
  const BreakpointPlace Place = Program.breakpointAt(Address);
  for (const bool Hardware : {true, false}) {
    Expected<bool> IsSet = Hardware || Place.IsInRam
                               ? Client.setBreakpoint(Place, Hardware, /*On=*/true)
                               : Expected<bool>(false);
    if (IsSet && *IsSet)
      InHardware[Address] = Hardware;
    if (!IsSet || *IsSet)
      return IsSet;
  }
  return false;
}

Error Breakpoints::clear(uint64_t Address) {
  const auto Known = InHardware.extract(Address);
  if (!Known)
    return Error::success();
  return Client.setBreakpoint(Program.breakpointAt(Address), Known.mapped(), /*On=*/false)
      .takeError();
}

Error Breakpoints::clearAll() {
  while (!InHardware.empty())
    if (Error Failure = clear(InHardware.begin()->first))
      return Failure;
  return Error::success();
}

} // namespace ct
