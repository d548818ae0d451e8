// How each kind of change is spelled. What is added to C89 is C89, and takes no line of its own.
// Above each function stands the C that it makes: PROBE is a probe, and ... is the user's text.
#ifndef CT_INSTRUMENTER_PROBES_EDITTEXT_H
#define CT_INSTRUMENTER_PROBES_EDITTEXT_H

#include "instrumenter/probes/ProbeText.h"

namespace ct {

struct Spelling {
  std::string probe(CountId Count, llvm::StringRef Index = "") const {
    return probeText(R, Count, E.In, Index);
  }
  const Rendering &R;
  const Edit &E;
};

// StatementText.cpp
Wrapping spell(const change::Body &, const Spelling &);
Wrapping spell(const change::Braces &, const Spelling &);
Wrapping spell(const change::AddDefault &, const Spelling &);
Wrapping spell(const change::AddElse &, const Spelling &);
Wrapping spell(const change::ProbeAfterLoop &, const Spelling &);
Wrapping spell(const change::ProbeBefore &, const Spelling &);
Wrapping spell(const change::ProbeJumpsOnly &, const Spelling &);
Wrapping spell(const change::NoteBreak &, const Spelling &);
Wrapping spell(const change::Replace &, const Spelling &);

// ExpressionText.cpp
std::string declareState(const change::StateVariable &State, const Rendering &R);
Wrapping spell(const change::ProbeBeforeExpression &, const Spelling &);
Wrapping spell(const change::ProbeAfterExpression &, const Spelling &);
Wrapping spell(const change::KeepArmConditional &, const Spelling &);
/// Holds the value in a statement expression while `Action` runs. The comma makes it a plain value.
Wrapping holdValue(const std::string &Held, const std::string &Action, const Rendering &R);

Wrapping spell(const change::FoldValue &, const Spelling &);
Wrapping spell(const change::InLambda &, const Spelling &);
Wrapping spell(const change::Branch &, const Spelling &);
Wrapping spell(const change::BranchKeepingValue &, const Spelling &);
Wrapping spell(const change::NumberPaths &, const Spelling &);
Wrapping spell(const change::AddToPathIfTrue &, const Spelling &);
Wrapping spell(const change::ReplayValues &, const Spelling &);
Wrapping spell(const change::KeepValue &, const Spelling &);
/// The function of each ReplayInLoop. They come after what probes call.
std::string replayFunctions(const Rendering &R);
Wrapping spell(const change::ReplayInLoop &, const Spelling &);
Wrapping spell(const change::KeepCondition &, const Spelling &);

// CallText.cpp
std::string callDefinitions(const Rendering &R);
/// Before: declarations that send the entry. After: what sends the exit at the closing brace.
Wrapping callFrame(const change::Body &, const Spelling &);
Wrapping spell(const change::SendExit &, const Spelling &);
Wrapping spell(const change::SendJump &, const Spelling &);

// BlockingText.cpp
std::string blockingDefinitions(const Rendering &R);
Wrapping spell(const change::DefinePasser &, const Spelling &);
Wrapping spell(const change::Bracket &, const Spelling &);

// MemoryText.cpp
std::string newAndDeleteDefinitions(const Rendering &R);
Wrapping spell(const change::DeclareWrapper &, const Spelling &);
Wrapping spell(const change::DefineStandIn &, const Spelling &);
Wrapping spell(const change::UseStandIn &, const Spelling &);
Wrapping spell(const change::CallThroughStandIn &, const Spelling &);
Wrapping spell(const change::PassTag &, const Spelling &);
Wrapping spell(const change::Cast &, const Spelling &);
Wrapping spell(const change::AlsoAsWritten &, const Spelling &);
Wrapping spell(const change::AnnounceDelete &, const Spelling &);
Wrapping spell(const change::AnnounceForeignDelete &, const Spelling &);
Wrapping spell(const change::KeepNewSize &, const Spelling &);
Wrapping spell(const change::AnnounceForeignNew &, const Spelling &);
Wrapping spell(const change::DefinePlacement &, const Spelling &);

} // namespace ct

#endif
