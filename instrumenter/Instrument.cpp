#include "instrumenter/Instrument.h"
#include "formats/Files.h"
#include "instrumenter/probes/FlagStore.h"
#include "instrumenter/probes/Render.h"
#include "instrumenter/probes/Switchable.h"
#include "instrumenter/sites/FindSites.h"
#include "llvm/Support/thread.h"

namespace ct {
namespace {

/// Clang and the walks over its tree recurse once for each level of an expression. A page of
/// this stack costs nothing until it is touched.
template <typename Job> void onDeepStack(Job Run) {
  constexpr unsigned StackBytes = 1U << 30;
  llvm::thread(std::optional(StackBytes), Run).join();
}

struct PlannedUnit {
  UnitRequest Request;
  UnitPlan Plan;
  CounterLayout Layout;
};

llvm::Error plan(PlannedUnit &Unit) {
  const UnitRequest &Request = Unit.Request;
  if (Request.Compiler.BitBand)
    if (llvm::Error Failure = checkBitBand(Request.Compiler))
      return errorIn(Request.Source, toString(std::move(Failure)));
  SourceMap Map(Request.Preprocessed, Request.Directory, Request.Root, Request.LeftOutMacros);
  UnitPlan &Plan = Unit.Plan;
  if (llvm::Error Failure = findSites(Request, Map).moveInto(Plan))
    return Failure;
  if (llvm::is_contained(Plan.Calls, CallEvents::Switchable))
    if (llvm::Error Failure = checkSwitchable(Request.Compiler))
      return errorIn(Request.Source, toString(std::move(Failure)));

  Plan.Record.Source = Request.Source;
  Plan.Record.Exemptions = Map.exemptions(Plan.Warnings);
  Plan.Record.Files = Map.files();
  Plan.resolve();
  Unit.Layout = layOutCounters(Plan, Request);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<InstrumentedUnit> instrumentUnit(UnitRequest Request) {
  auto Unit = std::make_shared<PlannedUnit>(PlannedUnit{std::move(Request), {}, {}});
  std::optional<llvm::Error> Failure;
  onDeepStack([&] { Failure = plan(*Unit); });
  if (*Failure)
    return std::move(*Failure);

  auto Render = [Unit](uint32_t FirstTag) {
    std::string Text;
    onDeepStack([&] { Text = renderUnit({Unit->Request, Unit->Plan, Unit->Layout, FirstTag}); });
    return Text;
  };
  const UnitPlan &Plan = Unit->Plan;
  return InstrumentedUnit{Plan.Record,   descriptorName(Plan.Record), Plan.Warnings,
                          Plan.Failures, Plan.WrappersUsed,           Render};
}

} // namespace ct
