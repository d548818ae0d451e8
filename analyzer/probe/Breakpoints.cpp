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

Expected<bool> Breakpoints::tryToClear(uint64_t Address) {
  const auto Known = InHardware.find(Address);
  if (Known == InHardware.end())
    return true;
  Expected<bool> IsGone =
      Client.setBreakpoint(Program.breakpointAt(Address), Known->second, /*On=*/false);
  if (IsGone && *IsGone)
    InHardware.erase(Known);
  return IsGone;
}

Error Breakpoints::refusal(uint64_t Address) const {
  return createStringError(Client.name() + " did not remove the breakpoint at " +
                           Program.describe(Address));
}

Error Breakpoints::clear(uint64_t Address) {
  Expected<bool> IsGone = tryToClear(Address);
  return !IsGone || *IsGone ? IsGone.takeError() : refusal(Address);
}

Error Breakpoints::clearAll() {
  for (const uint64_t Address : to_vector(make_first_range(InHardware)))
    if (Error Failure = tryToClear(Address).takeError())
      return Failure;
  return InHardware.empty() ? Error::success() : refusal(InHardware.begin()->first);
}

} // namespace ct
