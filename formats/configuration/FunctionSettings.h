// How one function is to be instrumented.
#ifndef CT_FORMATS_CONFIGURATION_FUNCTIONSETTINGS_H
#define CT_FORMATS_CONFIGURATION_FUNCTIONSETTINGS_H

#include "formats/database/UnitRecord.h"

namespace ct {

enum class CallEvents : uint8_t { Off, On, Switchable, Totals };

struct FunctionSettings {
  bool Excluded = false; ///< Gets no probes and no wrappers.
  CoverageLevel Level = CoverageLevel::Decision;
  ProbeKind Probe = ProbeKind::Flag;
  CallEvents Calls = CallEvents::Off;
  bool Lean = false;   ///< Its stretches go on over calls.
  bool IsOurs = false; ///< It is excluded as a part of the runtime, which no report mentions.
};

} // namespace ct

#endif
