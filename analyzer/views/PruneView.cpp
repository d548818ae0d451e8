// ct-report prune
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "analyzer/views/SharedOptions.h"
#include "formats/database/History.h"
#include "formats/support/NumberOption.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("prune", "Remove the records of earlier builds, but for those that the "
                                "captures need");

NumberOption<unsigned> KeepDays("keep-days", cl::desc("Keep those replaced in the last N days"),
                                cl::value_desc("N"), cl::sub(Command), cl::cat(reportOptions()));
NumberOption<unsigned> KeepBuilds("keep-builds",
                                  cl::desc("Keep the last N of each source; 0 keeps none"),
                                  cl::value_desc("N"), cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> DryRun("dry-run", cl::desc("Only say how much would be removed"), cl::sub(Command),
                     cl::cat(reportOptions()));

/// Longer ages do not fit the clock's nanoseconds.
constexpr unsigned MostDays = 100 * 365;

Expected<Verdict> run() {
  if (Error Failure = chooseFormat({"text"}).takeError())
    return Failure;
  if (!KeepDays.getNumOccurrences() && !KeepBuilds.getNumOccurrences() &&
      captureArguments().empty())
    return createStringError("say what to keep: --keep-days N, --keep-builds N, or the captures "
                             "that you will carry over");
  Expected<Inputs> In =
      openInputs(DatabaseUse::Enough, /*OutputMayBeAnInput=*/false, /*EarlierBuilds=*/true);
  if (!In)
    return In.takeError();
  ModuleList Needed;
  if (Error Failure = In->read({&Needed}))
    return Failure;
  if (!In->gaps().empty())
    return createStringError("a capture is damaged, so what it needs is not known; nothing was "
                             "removed");
  KeptHistory Keep{.BuildsOfEachSource = KeepBuilds, .Stamps = Needed.Stamps};
  if (KeepDays.getNumOccurrences())
    Keep.Age = std::chrono::days(std::min<unsigned>(KeepDays, MostDays));

  if (Error Failure = writeReport([&](raw_ostream &Out) -> Error {
        for (const auto [Folder, Database] :
             zip_equal(In->options().Databases, In->project().databases())) {
          Expected<Pruned> Done = pruneHistory(Folder, Database.Root, Keep, DryRun);
          if (!Done)
            return Done.takeError();
          Out << printable(Folder) << (DryRun ? ": would remove " : ": removed ")
              << plural(Done->Removed, "record") << " of earlier builds ("
              << plural(Done->RemovedBytes, "byte") << "), leaving " << Done->Kept << " ("
              << plural(Done->KeptBytes, "byte") << ")\n";
        }
        return Error::success();
      }))
    return Failure;
  return Verdict::Passed;
}

} // namespace

extern const View PruneView;
const View PruneView{Command, run};

} // namespace ct
