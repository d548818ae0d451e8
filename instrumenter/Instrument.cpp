#include "instrumenter/Instrument.h"
#include "instrumenter/DeepStack.h"
#include "instrumenter/probes/FlagStore.h"
#include "instrumenter/probes/Render.h"
#include "instrumenter/probes/Switchable.h"
#include "instrumenter/sites/FindSites.h"
#include "runtime/include/ct_unit.h"

namespace ct {
namespace {

struct PlannedUnit {
  UnitRequest Request;
  UnitPlan Plan;
  CounterLayout Layout;
  std::vector<std::string> ReachedAs;
};

llvm::Error plan(PlannedUnit &Unit) {
  const UnitRequest &Request = Unit.Request;
  if (Request.Compiler.BitBand)
    if (llvm::Error Failure = checkBitBand(Request.Compiler))
      return errorIn(Request.Source, toString(std::move(Failure)));
  SourceMap Map(Request.Preprocessed, Request.Files, Request.LeftOutMacros);
  UnitPlan &Plan = Unit.Plan;
  if (llvm::Error Failure = findSites(Request, Map).moveInto(Plan))
    return Failure;
  if (llvm::is_contained(Plan.Calls, CallEvents::Switchable))
    if (llvm::Error Failure = checkSwitchable(Request.Compiler))
      return errorIn(Request.Source, toString(std::move(Failure)));

  if (!Request.CounterSection.empty() && !Request.Compiler.Can.WritableSections)
    Plan.Warnings.push_back(
        {{Request.Source},
         Diagnostic::Warning,
         "this compiler cannot put the counters in a section, so counter-section is ignored"});

  Plan.Record.Source = Request.Source;
  Plan.Record.Exemptions = Map.exemptions(Plan.Warnings, Request.Markers);
  Plan.Record.Files = Map.files();
  Unit.ReachedAs = Map.reachedNames();
  Plan.resolve();
  Unit.Layout = layOutCounters(Plan, Request);
  if (Unit.Layout.InPieces && Plan.Record.CounterBytes > CT_PIECE_OFFSET_MASK)
    return llvm::make_error<LeftAlone>("its counters take over 1 MiB; build with --unit-table");
  return llvm::Error::success();
}

llvm::Error onDeepStack(llvm::function_ref<void()> Job) {
  llvm::Expected<bool> Finished = runOnDeepStack(Job);
  if (!Finished)
    return Finished.takeError();
  if (!*Finished)
    return llvm::make_error<LeftAlone>("the instrumenter crashed on it, or ran out of stack");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<InstrumentedUnit> instrumentUnit(UnitRequest Request) {
  // After a crash it is in no state to be destroyed.
  auto *Fragile = new PlannedUnit{std::move(Request)};
  std::optional<llvm::Error> Failure;
  if (llvm::Error Crash = onDeepStack([&] { Failure = plan(*Fragile); }))
    return Crash;
  std::shared_ptr<PlannedUnit> Unit(Fragile);
  if (*Failure)
    return std::move(*Failure);

  auto Render = [Unit](uint32_t FirstTag, uint64_t Stamp) -> llvm::Expected<std::string> {
    Unit->Plan.Record.Stamp = Stamp;
    std::string Text;
    if (llvm::Error Crash = onDeepStack(
            [&] { Text = renderUnit({Unit->Request, Unit->Plan, Unit->Layout, FirstTag}); }))
      return Crash;
    return Text;
  };
  const UnitPlan &Plan = Unit->Plan;
  return InstrumentedUnit{Plan.Record,   Unit->ReachedAs,   Plan.Warnings,
                          Plan.Failures, Plan.WrappersUsed, Render};
}

} // namespace ct
