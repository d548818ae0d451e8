// ct-report compare
#include "analyzer/compare/Comparison.h"
#include "analyzer/coverage/SettledExemptions.h"
#include "analyzer/views/SharedOptions.h"
#include "analyzer/views/View.h"

using namespace llvm;

namespace ct {
namespace {

cl::SubCommand Command("compare", "What coverage was gained and lost between two runs or builds");

FileOptions Files(Command);
cl::opt<bool> Divider("after",
                      cl::desc("Stands between the earlier captures and the later ones, if there "
                               "are more than two"),
                      cl::sub(Command), cl::cat(reportOptions()));
cl::list<std::string> EarlierDatabases("before-db",
                                       cl::desc("The earlier side's database, if it is another"),
                                       cl::value_desc("DIR"), cl::sub(Command),
                                       cl::cat(reportOptions()));
cl::opt<std::string> EarlierProgram("before-elf",
                                    cl::desc("The earlier side's program, for RAM dumps"),
                                    cl::value_desc("FILE"), cl::sub(Command),
                                    cl::cat(reportOptions()));
cl::opt<bool> UniqueCause("unique-cause", cl::desc("Judge MC/DC by unique cause, not by masking"),
                          cl::sub(Command), cl::cat(reportOptions()));
cl::opt<bool> FailOnLoss("fail-on-loss", cl::desc("Exit with 1 if any coverage was lost"),
                         cl::sub(Command), cl::cat(reportOptions()));

/// The earlier side, and the later.
Expected<std::array<InputOptions, 2>> divideInputs() {
  Expected<Inputs> All = openInputs(DatabaseUse::Enough);
  if (!All)
    return All.takeError();
  std::array Sides = {All->options(), All->options()};
  const cl::list<std::string> &Captures = captureArguments();
  for (InputOptions &Side : Sides) {
    Side.Captures.clear();
    Side.EarlierBuilds = true;
  }
  for (size_t I = 0; I < Captures.size(); ++I)
    Sides[Divider ? Captures.getPosition(I) > Divider.getPosition() : I > 0].Captures.push_back(
        Captures[I]);
  if (Sides[0].Captures.empty() || Sides[1].Captures.empty() || (!Divider && Captures.size() > 2))
    return createStringError("name two captures, BEFORE AFTER, or several on each side: "
                             "BEFORE... --after AFTER...");
  if (!EarlierDatabases.empty())
    Sides[0].Databases = EarlierDatabases;
  if (!EarlierProgram.empty())
    Sides[0].Program = EarlierProgram;
  if (Error Failure = checkNotOutput(EarlierProgram))
    return Failure;
  return Sides;
}

Expected<ComparedSide> measure(Inputs &In, FileChoice Chosen) {
  CoverageCollector Collector(In.project());
  if (Error Failure = In.read({&Collector}))
    return Failure;
  ComparedSide Side{
      In.project(),
      Collector.finish(),
      {.UniqueCause = UniqueCause, .Files = std::move(Chosen), .InputGaps = In.gaps()}};
  if (Error Failure = readProjectEntries(In.project(), "").moveInto(Side.Options.Entries))
    return Failure;
  if (Error Failure = checkEntries(In.project(), Side.Tallies.Plans, Side.Options.Entries))
    return Failure;
  return Side;
}

Provenance provenanceOfBoth(Inputs &Earlier, Inputs &Later) {
  Provenance Both = provenanceOf(Later);
  Both.Before = std::make_shared<Provenance>(provenanceOf(Earlier));
  return Both;
}

Expected<Verdict> run() {
  Expected<StringRef> Format = chooseFormat({"text", "markdown", "json"});
  if (!Format)
    return Format.takeError();
  Expected<std::array<InputOptions, 2>> Sides = divideInputs();
  if (!Sides)
    return Sides.takeError();
  Inputs Earlier, Later;
  for (auto [Options, In] : zip(*Sides, std::array{&Earlier, &Later}))
    if (Error Failure = Inputs::open(Options, DatabaseUse::Required).moveInto(*In))
      return Failure;
  // Patterns mean the same files on both sides, wherever the earlier one was built.
  const FileChoice Chosen = Files.choose(Later);
  Expected<ComparedSide> Before = measure(Earlier, Chosen);
  if (!Before)
    return Before.takeError();
  Expected<ComparedSide> After = measure(Later, Chosen);
  if (!After)
    return After.takeError();
  Expected<CoverageComparison> Result = compareRuns(std::move(*Before), std::move(*After));
  if (!Result)
    return Result.takeError();
  if (Error Failure = writeReport([&](raw_ostream &Out) {
        if (*Format == "json")
          writeComparisonJson(*Result, provenanceOfBoth(Earlier, Later), Out);
        else
          (*Format == "markdown" ? writeComparisonMarkdown : writeComparisonText)(*Result, Out);
        return Error::success();
      }))
    return Failure;
  return judge({FailOnLoss ? checkNoLoss(*Result) : GateResult{true}}, Result->Gaps);
}

} // namespace

extern const View CompareView;
const View CompareView{Command, run};

} // namespace ct
