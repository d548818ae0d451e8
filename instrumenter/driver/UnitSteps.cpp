#include "instrumenter/driver/UnitSteps.h"
#include "formats/configuration/ExemptionPlaces.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/UnitTable.h"
#include "instrumenter/source/SourceMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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
  Request.SettingsFor = [&With](const FileNames &File, StringRef Name) {
    FunctionSettings Chosen = With.Settings.forFunction(File, Name);
    Chosen.IsOurs = servesTheRuntime(Name) || isShippedFile(File.Real);
    Chosen.Excluded |= Chosen.IsOurs;
    return Chosen;
  };
  Request.Wrappers = With.Maps.Entries;
  Request.BlockingCalls = With.Maps.BlockingCalls;
  Request.LeftOutMacros = Settings.LeftOutMacros;
  Request.Markers = Settings.Markers;
  Request.TicksClock = Settings.Runtime.TicksClock;
  Request.CallCoverage = Settings.CallCoverage;
  Request.UniqueCause = Settings.UniqueCause;
  Request.CounterSection = Settings.CounterSection;
  Request.Part = Settings.Part;
  Request.Parts = Settings.Parts;
  Request.Planned = &With.Planned;
  if (!Settings.SkipCovered.empty())
    Request.AlreadyCovered = [&With, Source](uint64_t PlanStamp) {
      return With.Covered.coveredTallies(With.Database.buildsOf(Source, PlanStamp));
    };
  return Request;
}

/// Whether the project has its own copy of a runtime that knows no pieces.
bool hasEarlyRuntime(const CompilerCommand &Command) {
  return any_of(Command.values({"-I", "-iquote", "-isystem"}), [&](StringRef Folder) {
    const std::string Header = absolutePath(joinPath(Folder, "ct_unit.h"), Command.Directory);
    return sys::fs::exists(Header) &&
           !StringRef(expectedToOptional(readFile(Header)).value_or("")).contains("CT_PIECE");
  });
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

bool isStream(const Argument &Input, StringRef Directory) {
  const std::string Path = absolutePath(Input.Text[0], Directory);
  return Input.Text[0] == "-" || Path == "/dev/stdin" || isWithin(Path, "/dev/fd") ||
         isWithin(Path, "/proc/self") ||
         (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path) && !sys::fs::is_directory(Path));
}

std::string firstError(const Finished &Done) {
  SmallVector<StringRef> Lines;
  SplitString(Done.Messages, Lines, "\r\n");
  auto *Line = find_if(Lines, [](StringRef Text) { return Text.contains_insensitive("error"); });
  if (Line != Lines.end())
    return Line->trim().str();
  return Lines.empty() ? "exit status " + itostr(Done.Status) : Lines.back().trim().str();
}

Error doesNotCompile(const Finished &Done) {
  return make_error<LeftAlone>("it does not compile once it is instrumented (" + firstError(Done) +
                               ")");
}

Expected<UnitSteps> UnitSteps::create(const Setup &With, const CompilerCommand &Command,
                                      const Argument &Source) {
  UnitSteps Steps(With, {Command, Source, shippedPath("runtime/include")});
  // After a link, ".." does not lead back to where the path came from.
  StringRef Named = Source.Text[0];
  Steps.Path = Named == "-" ? StreamedSource
               : Named.contains("..")
                   ? joinPath(realPath(sys::path::parent_path(Named), Command.Directory),
                              sys::path::filename(Named))
                   : absolutePath(Named, Command.Directory);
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

std::string UnitSteps::sourceName() const {
  return isStream(Unit.Source, Command.Directory)
             ? StreamedSource
             : relativePath(realPath(Path), With.Database.root());
}

ProjectFiles UnitSteps::projectFiles() const {
  ProjectFiles Files{Command.Directory, With.Database.root(), Facts.SystemFolders};
  for (const std::string &Folder : Command.values({"-isystem", "-idirafter", "-cxx-isystem"}))
    Files.SystemFolders.push_back(realPath(Folder, Command.Directory));
  for (const Argument &Option : Command.Arguments)
    if (StringRef Text = Option.Text[0]; Text.consume_front("-finput-charset="))
      Files.Charset = Text;
  Files.IsAskedFor = [&Settings = With.Settings](const FileNames &File) {
    return Settings.asksFor(File);
  };
  return Files;
}

Expected<Finished> UnitSteps::preprocess(const Words &Dependencies) const {
  if (isPreprocessed(Unit.Source)) {
    Finished Read;
    if (Error Failure = readFile(Path).moveInto(Read.Output))
      return Failure;
    std::string Name;
    raw_string_ostream(Name).write_escaped(Unit.Source.Text[0]);
    if (!Read.Output.starts_with("# "))
      Read.Output.insert(0, "# 1 \"" + Name + "\"\n");
    return Read;
  }
  return runProcess(Command.Tools->preprocessLine(Unit, Dependencies), Command.Directory,
                    Streams::Captured);
}

bool UnitSteps::wantsInstrumenting(StringRef Text) const {
  const std::string Real = realPath(Path), Reached = absolutePath(Path);
  if (isShippedFile(Real))
    return false;
  auto IsChosen = [&](const FileNames &File) {
    return !With.Settings.leavesOut(File) && !isShippedFile(File.Real);
  };
  return IsChosen({Real, Reached}) ||
         any_of(SourceMap(Text, projectFiles(), {}).ownFiles(), IsChosen);
}

std::optional<ObjectSymbols> UnitSteps::symbolsOf(StringRef Object) const {
  if (With.Settings.Verify == false || !sys::fs::is_regular_file(Object))
    return std::nullopt;
  return Command.Tools->readObject(expectedToOptional(readFile(Object)).value_or(""));
}

Expected<CheckedOriginal> UnitSteps::check(StringRef Text, Streams Kind) const {
  ScratchFolder Scratch;
  std::string Object;
  std::optional<Words> Line = Command.Tools->quickCheckLine(Unit, Text);
  if (!Line || With.Settings.AllWarnings || With.Settings.Verify == true) {
    const StringRef Extension = Command.Tools->extension(Toolchain::Product::Object);
    if (Error Failure =
            Scratch.file(withExtension(sys::path::filename(Path), Extension)).moveInto(Object))
      return Failure;
    Line = Command.Tools->fullCheckLine(Unit, Object);
  }
  Expected<Finished> Done = runProcess(*Line, Command.Directory, Kind);
  if (!Done)
    return Done.takeError();
  return CheckedOriginal{std::move(*Done), symbolsOf(Object)};
}

Expected<std::string> UnitSteps::writeText(StringRef Text, ScratchFolder &Scratch) const {
  // The extension, unlike -x, lets distcc send the file to another machine.
  Expected<std::string> File = Scratch.file(
      withExtension(sys::path::filename(Path),
                    Command.Tools->extension(Facts.IsCxx ? Toolchain::Product::CxxText
                                                         : Toolchain::Product::CText)));
  if (!File)
    return File;
  if (Error Failure = writeFile(*File, Text))
    return Failure;
  return File;
}

Expected<InstrumentedUnit> UnitSteps::instrument(std::string Text) const {
  if (Facts.Triple.empty())
    return errorIn(Path, "cannot tell which processor '" + Command.Compiler +
                             "' compiles for; give --target, or `target:` in ct.yaml, a Clang "
                             "triple whose types have the same sizes, such as thumbv7m-none-eabi");
  if (With.Settings.tracksMemory() && !Facts.AddressSpaces.empty())
    return errorIn(Path, "memory cannot be tracked on this chip, as a wrapper would lose the "
                         "address space of a pointer; build without --memory and --map");
  UnitRequest Request = makeRequest(With, sourceName());
  Request.Preprocessed = std::move(Text);
  Request.Files = projectFiles();
  Request.Compiler = Facts;
  Command.Tools->limitAbilities(Request.Preprocessed, Request.Compiler.Can);
  Request.SplitCounters =
      With.Settings.SplitCounters && (Facts.Hosted || !hasEarlyRuntime(Command));
  Request.UnitTable = needsUnitTable(With.Settings, Facts);
  Expected<InstrumentedUnit> Unit = instrumentUnit(std::move(Request));
  if (!Unit)
    return Unit;

  if (const std::string &Section = With.Settings.CounterSection;
      !Section.empty() && !Facts.Can.Sections && !is_contained(Facts.AddressSpaces, Section))
    Unit->Warnings.push_back(
        {{Path},
         Diagnostic::Warning,
         "the counters are not in '" + Section + "', as '" + Command.Compiler + "' " +
             (Facts.AddressSpaces.empty() ? "cannot be given a section"
                                          : "knows only " + join(Facts.AddressSpaces, ", "))});
  UnitRecord &Record = Unit->Record;
  Record.WithoutMemory = !With.Settings.tracksMemory();
  Record.WithoutCallSites = !With.Settings.CallCoverage;
  if (With.Settings.Strict)
    if (Error Failure = checkStrictly(*Unit, With.Database.root()))
      return Failure;
  if (!With.ProjectFile.empty())
    Record.ProjectFile = nameOfProjectFile(With.ProjectFile, With.Database.root());
  append_range(Record.Exemptions,
               With.Settings.exemptionsOf(Record, With.Database.root(), Unit->ReachedAs));
  if (!Record.MemorySites.empty())
    Record.ErrorNames = With.Maps.ErrorNames;
  return Unit;
}

} // namespace ct
