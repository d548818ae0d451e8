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

Words runtimeIncludeFlags(const CompilerFacts &Facts) {
  std::string Folder = shippedPath("runtime/include");
  return Facts.isGnu() ? Words{"-idirafter", Folder} : Words{"-I" + Folder};
}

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
  UnitSteps Steps(With, Command, Source);
  Steps.Path = absolutePath(Source.Text[0], Command.Directory);
  if (Error Failure = With.Compilers->facts(Command, Command.isCxx(Source)).moveInto(Steps.Facts))
    return Failure;
  if (!With.Settings.Target.empty() && With.Settings.Target != Steps.Facts.Triple) {
    Steps.Facts.Triple = With.Settings.Target;
    erase_if(Steps.Facts.ParseFlags, [](StringRef Flag) { return Flag.starts_with("-m"); });
  }
  Steps.Facts.Keywords = With.Settings.Keywords;
  Steps.Facts.BitBand = With.Settings.BitBand;
  Steps.Facts.CodeInRam = With.Settings.CodeInRam;
  return Steps;
}

std::string UnitSteps::sourceName() const { return relativePath(Path, With.Database.root()); }

Words UnitSteps::originalFlags() const {
  Words Line = {Command.Compiler};
  append(Line, Command.words(
                   {Role::Preprocessor, Role::Warning, Role::Target, Role::Dialect, Role::Other}));
  append(Line, runtimeIncludeFlags(Facts));
  return Line;
}

Words UnitSteps::originalCommand(const Words &Dependencies, StringRef Output) const {
  Words Line = Command.Launchers;
  append(Line, originalFlags());
  append(Line, Command.words({Role::SideOutput}));
  append(Line, Dependencies);
  append(Line,
         {Command.Makes == CompilerCommand::Goal::Assembly ? "-S" : "-c", "-o", Output.str()});
  append(Line, inputWords(Source));
  return Line;
}

Expected<Finished> UnitSteps::preprocess(const Words &Dependencies) const {
  if (Command.isPreprocessed(Source)) {
    Finished Read;
    if (Error Failure = readFile(Path).moveInto(Read.Output))
      return Failure;
    if (!Read.Output.starts_with("# "))
      Read.Output.insert(0, "# 1 \"" + Source.Text[0] + "\"\n");
    return Read;
  }
  Words Line = originalFlags();
  append(Line, Dependencies);
  Line.push_back("-E");
  // With the definitions in the text, SourceMap can tell what each macro's use became. Warnings
  // are left to the check: one that needs the parser's view, as of unused macros, is false here.
  if (Facts.Family != CompilerFamily::Unknown)
    append(Line, {"-dD", "-w"});
  append(Line, inputWords(Source));
  return runProcess(Line, Command.Directory, Streams::Captured);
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

bool UnitSteps::needsOptimiser(StringRef Text) const {
  if (!Facts.isGnu())
    return true; // It has no -fsyntax-only.
  // Builds commonly make errors of these alone, and the parser finds them.
  auto CanFailLater = [](StringRef Flag) {
    return Flag == "-Werror" ||
           (Flag.consume_front("-Werror=") &&
            !is_contained({"format-security", "implicit-function-declaration", "implicit-int",
                           "incompatible-pointer-types", "int-conversion", "vla", "date-time"},
                          Flag));
  };
  return With.Settings.AllWarnings || any_of(Command.words({Role::Warning}), CanFailLater) ||
         Text.contains(" diagnostic error");
}

Expected<Finished> UnitSteps::check(StringRef Text, Streams Kind) const {
  ScratchFolder Scratch;
  Words Line = originalFlags();
  bool IsFull = needsOptimiser(Text) && !(Facts.isGnu() && Command.has("-w"));
  if (IsFull) {
    Expected<std::string> Output = Scratch.file("check.o");
    if (!Output)
      return Output.takeError();
    // Only Clang's own assembler gives warnings that -Werror applies to.
    append(Line, {Facts.Family == CompilerFamily::Gcc ? "-S" : "-c", "-o", *Output});
    if (Facts.isGnu())
      Line.push_back("-g0");
  } else {
    Line.push_back("-fsyntax-only");
  }
  // Clang warns of options that a command has no use for, which is right only if ours is its twin.
  if (Facts.Family == CompilerFamily::Clang)
    append(Line, IsFull && Command.Makes == CompilerCommand::Goal::Object
                     ? Command.words({Role::Link})
                     : Words{"-Qunused-arguments"});
  append(Line, inputWords(Source));
  return runProcess(Line, Command.Directory, Kind);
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
  for (std::string &Warning : Unit->Warnings) {
    auto [Place, Cause] = StringRef(Warning).split(": ");
    Cause.consume_front("warning: ");
    Warning = (Place + ": warning: " + Cause + "\n").str();
  }
  return Unit;
}

Words UnitSteps::instrumentedCommand() const {
  Words Line = Command.Launchers;
  Line.push_back(Command.Compiler);
  append(Line, Command.words({Role::SideOutput, Role::Target, Role::Dialect, Role::Other}));
  if (Facts.Family != CompilerFamily::Unknown)
    Line.push_back("-w");
  // -w spares the warnings that are errors by default. Clang and tcc also expand their predefined
  // macros in preprocessed text, where `linux` may be a variable.
  if (Facts.Family == CompilerFamily::Clang)
    append(Line, {"-Wno-everything", "-Xclang", "-undef"});
  if (Facts.Family == CompilerFamily::TinyC)
    append(Line, {"-Ulinux", "-Uunix"});
  Line.push_back(Command.Makes == CompilerCommand::Goal::Assembly ? "-S" : "-c");
  return Line;
}

} // namespace ct
