// The C text of single probes and events, each an expression of type void.
#ifndef CT_INSTRUMENTER_PROBES_PROBETEXT_H
#define CT_INSTRUMENTER_PROBES_PROBETEXT_H

#include "instrumenter/probes/Layout.h"

namespace ct {

/// All that the text of a unit's probes depends on.
struct Rendering {
  const Abilities &can() const { return Request.Compiler.Can; }
  bool isCxx() const { return Plan.Target.CxxStandard != 0; }
  /// The truth values of the type that `&&` has.
  const char *truth(bool Value) const {
    return isCxx() ? (Value ? "true" : "false") : (Value ? "1" : "0");
  }
  const char *noThrow() const {
    return Plan.Target.CxxStandard >= 11 ? " noexcept" : isCxx() ? " throw()" : "";
  }
  /// Starts each function of our own, which the hooks of -finstrument-functions must not see.
  std::string unseen() const {
    return can().Attributes ? "__attribute__((__no_instrument_function__)) " : "";
  }
  std::string word32() const { return Plan.Target.IntBytes >= 4 ? "unsigned" : "unsigned long"; }
  std::string countType() const {
    if (Layout.CountWidth == 4)
      return word32();
    return Plan.Target.LongBytes == 8 ? "unsigned long" : "unsigned long long";
  }
  /// A site's number in the program, as a C constant.
  std::string site(uint32_t Local) const { return std::to_string(FirstTag + Local) + "UL"; }

  const UnitRequest &Request;
  const UnitPlan &Plan;
  const CounterLayout &Layout;
  uint32_t FirstTag;
};

/// What goes before and after an edit's span.
struct Wrapping {
  std::string Before, After;
  bool Replaces = false;
};

/// The probe of `Count`, or nothing if it has none in this build. `Index`, if given, is an
/// expression that picks a later probe of the same group.
std::string probeText(const Rendering &R, CountId Count, Surroundings In,
                      llvm::StringRef Index = "");

/// Keeps `Action` from running in constant evaluation, where that can happen. `Known`, such as
/// "+n", adds a value without which the compiler cannot be working the code out.
std::string atRunTime(const std::string &Action, Surroundings In, llvm::StringRef Known = "");
std::string isConstantEvaluation(Surroundings In);
std::string foldingDefinitions(const Rendering &R);

/// Declares or defines what the unit's probes call. It comes after the counters.
std::string probeFunctions(const Rendering &R);

/// Declares a function of the runtime that returns nothing.
std::string runtimeFunction(const Rendering &R, llvm::StringRef NameAndParameters);

} // namespace ct

#endif
