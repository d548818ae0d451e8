#include "analyzer/gaps/GapGates.h"
#include "analyzer/gaps/GapOutput.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace ct {

static std::vector<Gap> weighingAtLeast(GapKind::Weight Least, std::vector<Gap> Gaps) {
  erase_if(Gaps, [&](const Gap &G) { return weightOf(G) < Least; });
  return Gaps;
}

GateResult withGaps(GateResult Bare, StringRef Subject, Figures Of, ArrayRef<Gap> Gaps) {
  std::vector<Gap> Named = weighingAtLeast(GapKind::AskedFor, gapsAffecting(Gaps, Of)), Carried;
  for (Gap &G : std::exchange(Named, {}))
    (G.Kind == Gap::Carried ? Carried : Named).push_back(std::move(G));
  if (!Carried.empty())
    Bare.Message +=
        (Bare.Message.empty() ? Subject.str() : "; it") + " takes in " + summarise(Carried);
  if (Named.empty())
    return Bare;
  Bare.Message +=
      (Bare.Message.empty() ? Subject.str() : "; it") + " leaves out " + summarise(Named);
  Bare.Causes = weighingAtLeast(GapKind::Unasked, Named);
  if (!weighingAtLeast(GapKind::WholeSource, Named).empty()) {
    Bare.Passed = false;
    Bare.Message += "; no gate passes while a whole source is missing, unless it is excluded";
  }
  return Bare;
}

GateResult checkNoGap(ArrayRef<Gap> Gaps) {
  std::vector<Gap> Causes = weighingAtLeast(GapKind::Unasked, Gaps.vec());
  if (Causes.empty())
    return {true};
  std::string Message = "--fail-on-gap: the report leaves out " + summarise(Causes);
  return {false, std::move(Message), std::move(Causes)};
}

} // namespace ct
