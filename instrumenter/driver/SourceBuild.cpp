#include "instrumenter/driver/SourceBuild.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/GeneratedText.h"
#include "instrumenter/driver/UnitFacts.h"
#include "instrumenter/driver/Unprobed.h"
#include "instrumenter/driver/Verification.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

static void passOn(const Finished &Done) {
  outs() << Done.Output;
  errs() << Done.Messages;
}

static void printAll(std::vector<Diagnostic> &Warnings) {
  for (const Diagnostic &Warning : std::exchange(Warnings, {}))
    errs() << Warning << "\n";
}

static void removeObject(const std::string &Object) {
  if (sys::fs::is_regular_file(Object) && !sys::fs::is_symlink_file(Object))
    sys::fs::remove(Object);
}

SourceBuild::SourceBuild(Setup &With, const UnitSteps &Steps, std::string Output,
                         std::string Object)
    : With(With), Steps(Steps), Command(Steps.command().Command), Output(realPath(Output)),
      Object(std::move(Object)), Dependencies(Command.Tools->dependencyFlags(Command, Output)) {}

Expected<int> SourceBuild::run() {
  Expected<int> Status = build();
  printAll(Warnings);
  if (!Status || *Status != 0)
    removeObject(Object);
  return Status;
}

Expected<int> SourceBuild::build() {
  const SourceCommand &Unit = Steps.command();
  if (StringRef Reason = whyUnreadable(Unit.Source, Command.Directory); !Reason.empty())
    return compileOriginal(Reason, Streams::Inherited);
  if (isGeneratedFile(Steps.sourcePath()))
    return statusOf(runProcess(Command.Tools->originalLine(Unit, Dependencies, Object), ".",
                               Streams::Inherited));

  Expected<Finished> Text = Steps.preprocess(
      Command.Tools->writesDependenciesWhilePreprocessing() ? Dependencies : Words());
  if (!Text)
    return Text.takeError();
  Preprocessed = std::move(Text->Output);
  IsWhole = Text->Status == 0;
  if (!Steps.wantsInstrumenting(Preprocessed))
    return compileOriginal("", Streams::Inherited);
  if (Text->Status != 0)
    return compileOriginal("it compiles, but -E fails on it: " + firstError(*Text),
                           Streams::Inherited);

  Expected<CheckedOriginal> Checked = checkOriginal();
  if (!Checked)
    return Checked.takeError();
  if (Checked->Done.Status != 0)
    return Checked->Done.Status;
  Error Failure = compileInstrumented(std::move(Checked->Symbols));
  if (!Failure)
    return 0;

  Expected<std::string> Reason = reasonToLeaveAlone(
      joinErrors(std::move(Failure), With.Database.forget(Steps.sourceName(), Output)));
  if (!Reason)
    return Reason.takeError();
  return compileOriginal(*Reason, Streams::Captured);
}

Expected<CheckedOriginal> SourceBuild::checkOriginal() {
  if (Command.Tools->writesDependenciesWhilePreprocessing())
    return Steps.check(Preprocessed, Streams::Inherited);
  Expected<Finished> Done = runProcess(
      Command.Tools->originalLine(Steps.command(), Dependencies, Object), ".", Streams::Inherited);
  if (!Done)
    return Done.takeError();
  CheckedOriginal Checked{std::move(*Done), Steps.symbolsOf(Object)};
  removeObject(Object); // If we are stopped now, Make must not take it for the one with probes.
  return Checked;
}

Error SourceBuild::compileInstrumented(std::optional<ObjectSymbols> Original) {
  if (Error Failure = With.Database.create())
    return Failure;
  Expected<InstrumentedUnit> Unit = Steps.instrument(Preprocessed);
  if (!Unit)
    return Unit.takeError();
  if (Error Failure =
          storeBuild(With.Database, Unit->Record, Output, gatherFacts(Steps, Preprocessed)))
    return Failure;
  Expected<std::string> Probed = Unit->Render(Unit->Record.FirstTag, Unit->Record.Stamp);
  if (!Probed)
    return Probed.takeError();
  Expected<std::string> File = Steps.writeText(*Probed, Scratch);
  if (!File)
    return File.takeError();

  Words Line = Command.Tools->instrumentedLine(Command);
  append(Line, {*File, "-o", Object});
  Expected<Finished> Done = runProcess(Line, ".", Streams::Captured);
  if (!Done)
    return Done.takeError();
  if (Done->Status != 0)
    return doesNotCompile(*Done);
  // Otherwise the compile of the original has said it all, and not every compiler has a -w.
  if (Command.Tools->writesDependenciesWhilePreprocessing())
    passOn(*Done);

  Warnings = std::move(Unit->Warnings);
  WrappersUsed = std::move(Unit->WrappersUsed);
  Stamp = Unit->Record.Stamp;
  if (!wantsVerifying(Steps, Original))
    return Error::success();
  std::optional<ObjectSymbols> Symbols = Original ? Steps.symbolsOf(Object) : std::nullopt;
  return verifyUnit(Steps, {Preprocessed, std::move(Original)}, {*Probed, std::move(Symbols)},
                    Warnings);
}

/// With no `Reason`, the settings leave the source out.
Expected<int> SourceBuild::compileOriginal(StringRef Reason, Streams Kind) {
  Stamp = 0;
  Expected<Finished> Done =
      runProcess(Command.Tools->originalLine(Steps.command(), Dependencies, Object), ".", Kind);
  if (!Done)
    return Done.takeError();
  // The check has shown the warnings, but may have stopped short of a fault: the assembler's, say.
  if (Done->Status != 0) {
    passOn(*Done);
    return Done->Status;
  }
  outs() << Done->Output;
  if (Error Failure = recordUnprobed(Reason))
    return Failure;
  return 0;
}

Error SourceBuild::recordUnprobed(StringRef Reason) {
  const bool IsExcluded = Reason.empty() || !Steps.wantsInstrumenting(Preprocessed);
  if (IsExcluded && !recordOfExcluded(Steps))
    return With.Database.forget(Steps.sourceName(), Output);
  // The root, from which the record names the source, is settled only now.
  if (Error Failure = With.Database.create())
    return Failure;
  Expected<UnitRecord> Record =
      IsExcluded ? *recordOfExcluded(Steps) : recordOfLeftAlone(Steps, Reason, Warnings);
  printAll(Warnings);
  if (!Record)
    return joinErrors(Record.takeError(), With.Database.forget(Steps.sourceName(), Output));
  return storeBuild(With.Database, *Record, Output,
                    gatherFacts(Steps, IsWhole ? StringRef(Preprocessed) : ""));
}

} // namespace ct
