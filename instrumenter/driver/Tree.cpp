#include "instrumenter/driver/Tree.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/GeneratedText.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/SourceBuild.h"
#include "instrumenter/driver/TreeState.h"
#include "instrumenter/driver/UnitFacts.h"
#include "instrumenter/driver/UnitTable.h"
#include "instrumenter/driver/Unprobed.h"
#include "instrumenter/driver/Verification.h"
#include "instrumenter/probes/CounterText.h"
#include "instrumenter/source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ThreadPool.h"
#include <deque>

using namespace llvm;

namespace ct {
namespace {

/// The part of a job that can run beside others.
struct Prepared {
  OutputState State;
  bool IsCurrent = false;
  std::string Messages;
  std::optional<Error> Failure;
  std::optional<InstrumentedUnit> Unit;
  /// In place of Unit, if the source gets no probes.
  std::optional<UnitRecord> PlainRecord;
  std::string PlainText;
  Words CompileLine;
  BuildFacts Facts;
  bool IsInUnitTable = false;
};

json::Value commandEntry(StringRef Directory, StringRef File, const Words &Line) {
  json::Array Arguments;
  for (const std::string &Word : Line)
    Arguments.push_back(json::isUTF8(Word) ? Word : json::fixUTF8(Word));
  return json::Object{{"directory", json::fixUTF8(Directory)},
                      {"file", json::fixUTF8(File)},
                      {"arguments", std::move(Arguments)}};
}

std::string objectFor(const std::string &Source, const CompilerCommand &Command) {
  return Source + "." + Command.Tools->extension(Toolchain::Product::Object).str();
}

class TreeRun {
public:
  TreeRun(Setup &With, const TreePlan &Plan, StringRef OutputFolder)
      : With(With), Plan(Plan), OutputFolder(OutputFolder), States(With, OutputFolder) {}

  Error run(unsigned Threads);

private:
  Error prepare(const TreeJob &Job, Prepared &Result) const;
  Error instrument(const UnitSteps &Steps, const std::string &Text,
                   std::optional<ObjectSymbols> Original, Prepared &Result) const;
  Error commit(const TreeJob &Job, Prepared &Result);
  Error recordModule(const TreeJob &Job);
  Error finishJob(const TreeJob &Job, Prepared &Result);
  Error discard(const std::string &Name, const std::string &Output);
  Error writeSource(StringRef Name, StringRef Text);
  Error finishTree();

  Setup &With;
  const TreePlan &Plan;
  StringRef OutputFolder;
  TreeState States;
  json::Array Commands;
  StringSet<> WrappersUsed;
  std::set<std::string> Descriptors;
  unsigned Redone = 0, Unchanged = 0, Failed = 0;
};

Error TreeRun::prepare(const TreeJob &Job, Prepared &Result) const {
  Expected<UnitSteps> Steps = UnitSteps::create(With, Job.Command, *Job.Command.inputs()[0]);
  if (!Steps)
    return Steps.takeError();
  const CompilerFacts &Facts = Steps->facts();
  Result.State = {Job.Source, Job.Output, Steps->sourceName()};
  Result.CompileLine = Job.Command.Tools->instrumentedLine(Job.Command);
  append(Result.CompileLine, Job.Command.Tools->textFlags(Facts.IsCxx));
  append(Result.CompileLine, {Job.Output, "-o", objectFor(Job.Output, Job.Command)});
  if (std::optional<OutputState> Current = States.findCurrent(Job)) {
    Result.State = std::move(*Current);
    Result.IsCurrent = true;
    return Error::success();
  }

  Expected<Finished> Text = Steps->preprocess({});
  if (!Text)
    return Text.takeError();
  OutputState &State = Result.State;
  State.Inputs = describeSearch(Text->Output, Job.Source, Job.Command, Facts.SystemFolders);
  State.InputsHash = States.hashInputs(Job, State.Inputs);
  Expected<CheckedOriginal> Check =
      Text->Status ? CheckedOriginal{*Text} : Steps->check(Text->Output, Streams::Captured);
  if (!Check)
    return Check.takeError();
  Result.Messages = Check->Done.Messages;
  if (Check->Done.Status != 0)
    return errorIn(Job.Source, "'" + Job.Command.Compiler +
                                   "' cannot compile it; mend it, or "
                                   "give the flags that it needs after -- or with -p");
  Result.Facts = gatherFacts(*Steps, Text->Output);
  if (!Steps->wantsInstrumenting(Text->Output)) {
    Result.PlainText = withoutMacroDefinitions(Text->Output);
    Result.PlainRecord = recordOfExcluded(*Steps);
    return Error::success();
  }
  Error Failure = instrument(*Steps, Text->Output, std::move(Check->Symbols), Result);
  if (!Failure)
    return Failure;
  Expected<std::string> Reason = reasonToLeaveAlone(std::move(Failure));
  if (!Reason)
    return Reason.takeError();
  Result.PlainText = withoutMacroDefinitions(Text->Output);
  return recordOfLeftAlone(*Steps, *Reason, State.Warnings).moveInto(Result.PlainRecord);
}

Error TreeRun::instrument(const UnitSteps &Steps, const std::string &Text,
                          std::optional<ObjectSymbols> Original, Prepared &Result) const {
  Expected<InstrumentedUnit> Unit = Steps.instrument(Text);
  if (!Unit)
    return Unit.takeError();
  if (wantsVerifying(Steps, Original)) {
    // Its tags are not given out yet, and no symbol depends on which they are.
    Expected<std::string> Probed = Unit->Render(/*FirstTag=*/1, Unit->Record.Stamp);
    if (!Probed)
      return Probed.takeError();
    if (Error Failure = verifyUnit(Steps, {Text, std::move(Original)}, {*Probed}, Unit->Warnings))
      return Failure;
  }
  Result.State.Warnings = Unit->Warnings;
  Result.State.WrappersUsed = Unit->WrappersUsed;
  Result.IsInUnitTable = needsUnitTable(With.Settings, Steps.facts());
  Result.Unit = std::move(*Unit);
  return Error::success();
}

Error TreeRun::commit(const TreeJob &Job, Prepared &Result) {
  OutputState &State = Result.State;
  std::optional<UnitRecord> Record =
      Result.Unit ? std::move(Result.Unit->Record) : std::move(Result.PlainRecord);
  if (Error Failure = Record ? storeBuild(With.Database, *Record, Job.Output, Result.Facts)
                             : With.Database.forget(State.Name, Job.Output))
    return Failure;
  if (Record) {
    State.HasRecord = true;
    State.Stamp = Record->Stamp;
    State.FirstTag = Record->FirstTag;
    if (Result.IsInUnitTable)
      State.Descriptor = descriptorName(*Record);
  }
  Expected<std::string> Text =
      Result.Unit ? Result.Unit->Render(State.FirstTag, State.Stamp) : std::move(Result.PlainText);
  if (!Text)
    return errorIn(Job.Source, toString(Text.takeError()));
  if (Error Failure = writeFile(Job.Output, markedAsGenerated(std::move(*Text))))
    return Failure;
  State.OutputIdentity = fileIdentity(Job.Output);
  return States.save(State);
}

Error TreeRun::discard(const std::string &Name, const std::string &Output) {
  if (isGeneratedFile(Output))
    sys::fs::remove(Output);
  States.forget(Output);
  return With.Database.forget(Name, Output);
}

Error TreeRun::recordModule(const TreeJob &Job) {
  const Argument &Source = *Job.Command.inputs()[0];
  Expected<UnitSteps> Steps = UnitSteps::create(With, Job.Command, Source);
  if (!Steps)
    return Steps.takeError();
  return SourceBuild(With, *Steps, Job.Source, "")
      .recordUnprobed(whyUnreadable(Source, Job.Command.Directory));
}

Error TreeRun::finishJob(const TreeJob &Job, Prepared &Result) {
  if (Job.Output.empty()) {
    Commands.push_back(commandEntry(Job.Command.Directory, Job.Source, Job.Line));
    return kindOf(*Job.Command.inputs()[0]) == InputKind::Module ? recordModule(Job)
                                                                 : Error::success();
  }
  errs() << Result.Messages;
  if (Error Failure = std::move(*Result.Failure)) {
    reportError("ct-instrument", std::move(Failure));
    ++Failed;
    return discard(Result.State.Name, Job.Output);
  }
  if (!Result.IsCurrent)
    if (Error Failure = commit(Job, Result))
      return joinErrors(std::move(Failure), discard(Result.State.Name, Job.Output));
  ++(Result.IsCurrent ? Unchanged : Redone);
  for (const Diagnostic &Warning : Result.State.Warnings)
    errs() << Warning << "\n";
  WrappersUsed.insert(Result.State.WrappersUsed.begin(), Result.State.WrappersUsed.end());
  Descriptors.insert(Result.State.Descriptor);
  Commands.push_back(commandEntry(Job.Command.Directory, Job.Output, Result.CompileLine));
  return Error::success();
}

/// Writes a C file of our own, which is to be compiled as the project's C sources are.
Error TreeRun::writeSource(StringRef Name, StringRef Text) {
  std::string Path = joinPath(OutputFolder, Name);
  if (sys::fs::exists(Path) && !isGeneratedFile(Path))
    return errorIn(Path, "the output would overwrite this source; give -o another folder");
  auto Model = find_if(Plan.Jobs, [](const TreeJob &Job) {
    return !Job.Output.empty() && !Job.Command.isCxx(*Job.Command.inputs()[0]);
  });
  const CompilerCommand &Command = (Model == Plan.Jobs.end() ? Plan.Jobs[0] : *Model).Command;
  Words Line = {Command.Compiler};
  append(Line, Command.words({Role::Preprocessor, Role::Target, Role::Other}));
  append(Line, Model == Plan.Jobs.end() ? Words{"-x", "c"} : Command.words({Role::Dialect}));
  append(Line, Command.Tools->includeFlags(shippedPath("runtime/include")));
  append(Line, {"-I" + Plan.SourceFolder, "-c", Path, "-o", objectFor(Path, Command)});
  Commands.push_back(commandEntry(Command.Directory, Path, Line));
  return writeFile(Path, Text);
}

Error TreeRun::finishTree() {
  for (const OutputState &Other : States.allBut(Plan.Jobs)) {
    if (Plan.IsWholeProgram || !sys::fs::exists(Other.Source)) {
      if (Error Failure = discard(Other.Name, Other.Output))
        return Failure;
      continue;
    }
    // A Makefile may instrument a tree one file at a time.
    Descriptors.insert(Other.Descriptor);
    WrappersUsed.insert(Other.WrappersUsed.begin(), Other.WrappersUsed.end());
  }
  Descriptors.erase("");
  if (With.Settings.UnitTable || !Descriptors.empty())
    if (Error Failure = writeSource(UnitTableName, unitTableText(Descriptors)))
      return Failure;
  for (const GeneratedFile &File : With.Maps.Wrappers)
    if (Error Failure = writeSource(File.Name, File.Text))
      return Failure;
  for (const GeneratedFile &File : With.Maps.GeneratedMaps)
    if (Error Failure = writeFile(joinPath(OutputFolder, File.Name), File.Text))
      return Failure;
  noteUnusedEntries(With.Maps, WrappersUsed);
  return writeFile(joinPath(OutputFolder, CompileCommandsName),
                   formatv("{0:2}\n", json::Value(std::move(Commands))).str());
}

// Jobs are finished in their order, which makes tag ranges and messages the same in every run.
// Only a few are prepared ahead, as each holds a unit's whole text.
Error TreeRun::run(unsigned Threads) {
  std::deque<std::pair<Prepared, std::shared_future<void>>> Ahead;
  DefaultThreadPool Pool(hardware_concurrency(Threads));
  StringRef ClearLine = errs().is_displayed() ? "\r\033[K" : "";
  for (size_t Done = 0; Done < Plan.Jobs.size(); ++Done) {
    while (Done + Ahead.size() < Plan.Jobs.size() && Ahead.size() < 8 * Pool.getMaxConcurrency()) {
      const TreeJob &Job = Plan.Jobs[Done + Ahead.size()];
      Prepared &Result = Ahead.emplace_back().first;
      Ahead.back().second = Pool.async([this, &Job, &Result] {
        if (!Job.Output.empty())
          Result.Failure = prepare(Job, Result);
      });
    }
    if (!ClearLine.empty())
      errs() << "[" << Done + 1 << "/" << Plan.Jobs.size() << "] "
             << StringRef(relativePath(Plan.Jobs[Done].Source, Plan.SourceFolder)).take_back(64);
    Ahead.front().second.wait();
    errs() << ClearLine;
    if (Error Failure = finishJob(Plan.Jobs[Done], Ahead.front().first)) {
      Pool.wait();
      for (auto &[Result, Job] : Ahead)
        if (Result.Failure)
          consumeError(std::move(*Result.Failure));
      return Failure;
    }
    Ahead.pop_front();
  }
  if (Failed) {
    sys::fs::remove(joinPath(OutputFolder, CompileCommandsName));
    return createStringError(Twine(Failed) + " of " + Twine(Failed + Redone + Unchanged) +
                             " units could not be instrumented");
  }
  if (Error Failure = finishTree())
    return Failure;
  outs() << "ct-instrument: " << Redone << " instrumented, " << Unchanged << " unchanged\n";
  return Error::success();
}

} // namespace

Error instrumentTree(const TreeRequest &Request, const Options &Given, unsigned Threads) {
  Compilers Asked;
  Expected<TreePlan> Plan = findJobs(Request, Given, Asked);
  if (!Plan)
    return Plan.takeError();
  Expected<Setup> With = loadSetup(Given, Plan->SourceFolder, Asked);
  if (!With)
    return With.takeError();
  std::string Base = With->Settings.Root.empty() ? absolutePath(".") : With->Settings.Root;
  if (Error Failure = placeOutputs(*Plan, Base, Request.OutputFolder))
    return Failure;
  for (TreeJob &Job : Plan->Jobs) {
    const Words Macros = addSettingsMacros(Job.Command, With->Settings);
    Job.Line.insert(Job.Line.begin() + Job.Command.Launchers.size() + 1, Macros.begin(),
                    Macros.end());
    if (!Job.Output.empty())
      if (Error Failure = With->Asked->identity(Job.Command).takeError())
        return Failure;
  }
  return TreeRun(*With, *Plan, Request.OutputFolder).run(Threads);
}

} // namespace ct
