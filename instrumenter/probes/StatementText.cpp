#include "instrumenter/probes/EditText.h"

namespace ct {

/// Nothing at all if the probe is not in this build.
static Wrapping ifProbed(const std::string &Probe, Wrapping Text) {
  return Probe.empty() ? Wrapping() : std::move(Text);
}

///     unsigned ct_v0; PROBE; { ... }
Wrapping spell(const change::Body &Body, const Spelling &S) {
  Wrapping Text = Body.SendsCalls ? callFrame(Body, S) : Wrapping();
  if (S.E.In.foldsThroughLocal())
    Text.Before.insert(0, "[[maybe_unused]] int ct_local=0;");
  // As a declaration, since more may follow.
  if (Body.TicksClock)
    Text.Before.insert(0, "char ct_ticked=(ct_clock_tick(),0);");
  for (const change::StateVariable &State : Body.States)
    Text.Before += declareState(State, S.R);
  if (std::string Probe = S.probe(Body.Entry); !Probe.empty())
    Text.Before += Probe + ";";
  // In C, an inner block keeps declarations first in theirs. In C++ it would cost a copy: GCC
  // builds a returned variable in place only if it belongs to the outermost block.
  return Text.Before.empty() || S.R.isCxx() ? Text : Wrapping{Text.Before + "{", "}" + Text.After};
}

///     { ... }
Wrapping spell(const change::Braces &, const Spelling &) { return {"{", "}"}; }

///     switch (x) { default: PROBE; break; ... }
Wrapping spell(const change::AddDefault &Add, const Spelling &S) {
  std::string Probe = S.probe(Add.Probe);
  return ifProbed(Probe, {"{default:" + Probe + ";break;", "}"});
}

///     if (x) { ... } else PROBE;
Wrapping spell(const change::AddElse &Add, const Spelling &S) {
  std::string Probe = S.probe(Add.Probe);
  return ifProbed(Probe, {"{", "}else " + Probe + ";"});
}

///     { ... PROBE; }
///     { bool ct_v0 = false; ... if (!ct_v0) PROBE; }
Wrapping spell(const change::ProbeAfterLoop &After, const Spelling &S) {
  std::string Probe = S.probe(After.Probe);
  if (!After.Broke)
    return ifProbed(Probe, {"{", Probe + ";}"});
  std::string Broke = "ct_v" + std::to_string(*After.Broke);
  return ifProbed(Probe, {"{bool " + Broke + "=false;", "if(!" + Broke + ")" + Probe + ";}"});
}

///     { ct_v0 = true; break; }
Wrapping spell(const change::NoteBreak &Note, const Spelling &S) {
  return ifProbed(S.probe(Note.Probe), {"{ct_v" + std::to_string(Note.Broke) + "=true;", "}"});
}

///     PROBE; ...
///     char ct_p0 = (PROBE, 0); ...
///     if (PROBE, 0) {} else ...
Wrapping spell(const change::ProbeBefore &Before, const Spelling &S) {
  std::string Probe = S.probe(Before.Probe);
  switch (Before.Where) {
  case change::ProbeBefore::InBlock:
    return ifProbed(Probe, {Probe + ";", ""});
  case change::ProbeBefore::AmongDeclarations:
    return ifProbed(Probe, {"char ct_p" + std::to_string(uint32_t(Before.Probe)) +
                                (S.R.can().Attributes ? " __attribute__((__unused__))" : "") +
                                "=(" + Probe + ",0);",
                            ""});
  case change::ProbeBefore::Alone:
    break;
  }
  // Braces would nest as deep as a chain of else-ifs is long, and compilers limit that.
  return ifProbed(Probe, {"if(" + Probe + ",0){}else ", ""});
}

///     if (0) { case 1: PROBE; }
Wrapping spell(const change::ProbeJumpsOnly &Jumps, const Spelling &S) {
  std::string Probe = S.probe(Jumps.Probe);
  return ifProbed(Probe, {"if(0){", Probe + ";}"});
}

Wrapping spell(const change::Replace &Replace, const Spelling &) {
  return {Replace.Text, "", true};
}

} // namespace ct
