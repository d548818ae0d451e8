#include "instrumenter/driver/UnitSteps.h"
#include "formats/Files.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/UnitTable.h"
#include "instrumenter/source/LineMarkers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

/// A probe in what the probes call would never return.
bool servesTheRuntime(StringRef Name) {
  return Name == "ctTag" || Name == "ctDataTag" || Name == "CodeTEST_put_name" ||
         Name.starts_with("ct_port_");
}

UnitRequest makeRequest(const Setup &With, const std::string &Source) {
  const ProjectSettings &Settings = With.Settings;
  UnitRequest Request;
  Request.Source = Source;
  Request.Root = With.Database.root();
  Request.SettingsFor = [&With](StringRef File, StringRef Name) {
    std::string Path = absolutePath(File, With.Database.root());
    FunctionSettings Chosen = With.Settings.forFunction(Path, Name);
    Chosen.Excluded |= servesTheRuntime(Name) || isShippedFile(Path);
    return Chosen;
  };
  Request.Wrappers = With.Maps.Entries;
  Request.LeftOutMacros = Settings.LeftOutMacros;
  Request.CallCoverage = Settings.CallCoverage;
  Request.UniqueCause = Settings.UniqueCause;
  Request.CounterSection = Settings.CounterSection;
  Request.Part = Settings.Part;
  Request.Parts = Settings.Parts;
  if (!Settings.SkipCovered.empty())
    Request.AlreadyCovered = [&With, Source](uint64_t PlanStamp) {
      return With.Covered.coveredTallies(With.Database.buildsOf(Source, PlanStamp));
    };
  return Request;
}

Error checkStrictly(const InstrumentedUnit &Unit, StringRef Root) {
  Error Failures = Error::success();
  for (uint32_t Index : Unit.Failures) {
    const Function &F = Unit.Record.Functions[Index];
    Failures = joinErrors(std::move(Failures),
                          errorAt(absolutePath(Unit.Record.Files[F.At.File].Path, Root), F.At.Line,
                                  F.At.Column,
                                  "'" + F.Name + "' cannot be instrumented: " + F.NotInstrumented +
                                      "; exclude it in ct.yaml, or build without --strict"));
  }
  return Failures;
}

} // namespace

std::map<std::string, bool> filesOf(StringRef Text, StringRef Directory) {
  StringMap<bool> Spelled;
  auto OnDirective = [&](ArrayRef<TextToken> Directive) {
    std::optional<LineMarker> Marker = parseLineMarker(Directive);
    // Clang and GCC name <built-in> and the like, and GCC its working folder.
    if (Marker && !Marker->Path.empty() && !Marker->Path.starts_with('<') &&
        !Marker->Path.ends_with('/'))
      Spelled.try_emplace(Marker->Path, true).first->second &= Marker->System;
  };
  for (StringRef Line : split(Text, '\n'))
    if (Line.starts_with("# ") || Line.starts_with("#line"))
      scanText(Line, {.OnDirective = OnDirective});
  std::map<std::string, bool> Files;
  for (const auto &File : Spelled)
    Files.try_emplace(absolutePath(File.first(), Directory), true).first->second &= File.second;
  return Files;
}

Expected<UnitSteps> UnitSteps::create(const Setup &With, const CompilerCommand &Command,
                                      const Argument &Source) {
  UnitSteps Steps(With, {Command, Source, shippedPath("runtime/include")});
  Steps.Path = absolutePath(Source.Text[0], Command.Directory);
  if (Error Failure = With.Asked->facts(Command, Command.isCxx(Source)).moveInto(Steps.Facts))
    return Failure;
  if (!With.Settings.Target.empty() && With.Settings.Target != Steps.Facts.Triple) {
    Steps.Facts.Triple = With.Settings.Target;
    erase_if(Steps.Facts.ParseFlags, [](StringRef Flag) { return Flag.starts_with("-m"); });
  }
  for (const auto &[Keyword, Read] : With.Settings.Keywords)
    Steps.Facts.Keywords[Keyword] = Read;
  Steps.Facts.BitBand = With.Settings.BitBand;
  Steps.Facts.CodeInRam = With.Settings.CodeInRam;
  return Steps;
}

std::string UnitSteps::sourceName() const { return relativePath(Path, With.Database.root()); }

Expected<Finished> UnitSteps::preprocess(const Words &Dependencies) const {
  if (isPreprocessed(Unit.Source)) {
    Finished Read;
    if (Error Failure = readFile(Path).moveInto(Read.Output))
      return Failure;
    if (!Read.Output.starts_with("# "))
      Read.Output.insert(0, "# 1 \"" + Unit.Source.Text[0] + "\"\n");
    return Read;
  }
  return runProcess(Command.Tools->preprocessLine(Unit, Dependencies), Command.Directory,
                    Streams::Captured);
}

bool UnitSteps::wantsInstrumenting(StringRef Text) const {
  if (isShippedFile(Path))
    return false;
  return !With.Settings.leavesOut(Path) ||
         any_of(filesOf(Text, Command.Directory), [&](const auto &File) {
           return !File.second && !With.Settings.leavesOut(File.first) &&
                  !isShippedFile(File.first);
         });
}

Expected<Finished> UnitSteps::check(StringRef Text, Streams Kind) const {
  if (std::optional<Words> Quick = Command.Tools->quickCheckLine(Unit, Text);
      Quick && !With.Settings.AllWarnings)
    return runProcess(*Quick, Command.Directory, Kind);
  ScratchFolder Scratch;
  Expected<std::string> Output = Scratch.file("check.o");
  if (!Output)
    return Output.takeError();
  return runProcess(Command.Tools->fullCheckLine(Unit, *Output), Command.Directory, Kind);
}

Expected<InstrumentedUnit> UnitSteps::instrument(std::string Text) const {
  if (Facts.Triple.empty())
    return errorIn(Path, "cannot tell which processor '" + Command.Compiler +
                             "' compiles for; give --target, or `target:` in ct.yaml, a Clang "
                             "triple whose types have the same sizes, such as thumbv7m-none-eabi");
  UnitRequest Request = makeRequest(With, sourceName());
  Request.Preprocessed = std::move(Text);
  Request.Directory = Command.Directory;
  Request.Compiler = Facts;
  Request.UnitTable = needsUnitTable(With.Settings, Facts);
  Expected<InstrumentedUnit> Unit = instrumentUnit(std::move(Request));
  if (!Unit)
    return Unit;

  UnitRecord &Record = Unit->Record;
  if (With.Settings.Strict)
    if (Error Failure = checkStrictly(*Unit, With.Database.root()))
      return Failure;
  append_range(Record.Exemptions, With.Settings.exemptionsOf(Record, With.Database.root()));
  if (!Record.MemorySites.empty())
    Record.ErrorNames = With.Maps.ErrorNames;
  return Unit;
}

} // namespace ct
