#include "analyzer/views/CarryOverOptions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {

CarryOverOptions::CarryOverOptions(cl::SubCommand &Command)
    : CarryOver(
          "carry-over",
          cl::desc("Take captures of earlier builds too, for the functions that are unchanged"),
          cl::sub(Command), cl::cat(reportOptions())),
      FailOnCarried("fail-on-carried",
                    cl::desc("Exit with 1 if anything is covered only by earlier builds"),
                    cl::sub(Command), cl::cat(reportOptions())) {}

Expected<Inputs> CarryOverOptions::openInputs(DatabaseUse Use) const {
  // Without them, a build that differs only in its tokens passes for the present one.
  const bool EarlierBuilds = CarryOver || FailOnCarried;
  return ct::openInputs(EarlierBuilds ? DatabaseUse::Required : Use, /*OutputMayBeAnInput=*/false,
                        EarlierBuilds);
}

GateResult CarryOverOptions::checkGate(const Coverage &Result) const {
  if (!FailOnCarried || none_of(Result.Totals.Of, [](const Score &S) { return S.Carried; }))
    return {true};
  GateResult Failed{false, "--fail-on-carried: some code is covered only by earlier builds; run "
                           "its tests on this one"};
  copy_if(Result.Gaps, std::back_inserter(Failed.Causes),
          [](const Gap &G) { return G.Kind == Gap::Carried; });
  return Failed;
}

} // namespace ct
