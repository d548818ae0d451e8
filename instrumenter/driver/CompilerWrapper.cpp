#include "instrumenter/driver/CompilerWrapper.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/LinkOptions.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/RuntimeLink.h"
#include "instrumenter/driver/SourceBuild.h"
#include "instrumenter/driver/board/BoardLink.h"
#include "instrumenter/driver/board/BoardRuntime.h"
#include "instrumenter/driver/board/KeptCommands.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

using Goal = CompilerCommand::Goal;
using Product = Toolchain::Product;

Expected<int> run(const Words &Line) { return statusOf(runProcess(Line, ".", Streams::Inherited)); }

bool isCOrCxx(const Argument *Input) {
  return is_contained({InputKind::Source, InputKind::Module}, kindOf(*Input)) &&
         Input->Text[0] != "/dev/null";
}

/// Whether a configure step is trying the compiler out. Such a program is no part of the project.
bool isConfigureTest(const CompilerCommand &Command) {
  auto IsTestFile = [&](const Argument *Input) {
    std::string Path = absolutePath(Input->Text[0], Command.Directory);
    return sys::path::stem(Path) == "conftest" ||
           any_of(ArrayRef<StringRef>{"/CMakeFiles/CMakeTmp/", "/CMakeFiles/CMakeScratch/",
                                      "/CMakeFiles/cmTC_", "/CompilerIdC/", "/CompilerIdCXX/",
                                      "/meson-private/"},
                  [&](StringRef Part) { return StringRef(Path).contains(Part); });
  };
  auto IsStream = [&](const Argument *Input) { return isStream(*Input, Command.Directory); };
  return any_of(Command.inputs(), IsTestFile) || Command.Output == "/dev/null" ||
         StringRef(Command.Output).contains("/cmTC_") ||
         (Command.Output == "-" && any_of(Command.inputs(), IsStream));
}

class Wrapper {
public:
  Wrapper(Setup &With, const CompilerCommand &Command, bool IsForBoard)
      : With(With), Command(Command), IsForBoard(IsForBoard) {}

  Expected<int> runAll();
  Expected<int> runUnchanged(const Words &Line);

private:
  std::string outputOf(const Argument &Source) const;
  Expected<int> compile(const Argument &Source, StringRef Object);
  Error writeWrappers() const;
  Expected<int> finish(const std::map<const Argument *, std::string> &Objects);

  Setup &With;
  const CompilerCommand &Command;
  bool IsForBoard;
  const Toolchain &Tools = *Command.Tools;
  ScratchFolder Scratch;
  StringSet<> WrappersUsed;
};

/// What the user's command makes of the source.
std::string Wrapper::outputOf(const Argument &Source) const {
  if (std::string Kept = Tools.productOf(Command, Source); !Kept.empty())
    return Kept;
  if (!Command.Output.empty())
    return Command.Output;
  return withExtension(sys::path::filename(Source.Text[0]), Tools.extension(Product::Object));
}

Expected<int> Wrapper::compile(const Argument &Source, StringRef Object) {
  Expected<UnitSteps> Steps = UnitSteps::create(With, Command, Source);
  if (!Steps)
    return Steps.takeError();
  SourceBuild Build(With, *Steps, outputOf(Source), Object.str());
  Expected<int> Status = Build.run();
  WrappersUsed.insert(Build.WrappersUsed.begin(), Build.WrappersUsed.end());
  if (IsForBoard && Status && *Status == 0)
    if (Error Failure = noteCompile(*Steps, Object, outputOf(Source), Build.Stamp))
      return Failure;
  return Status;
}

/// The compiler will say what is wrong with the command. If it takes it after all, we have misread
/// it.
Expected<int> Wrapper::runUnchanged(const Words &Line) {
  Expected<int> Status = run(Line);
  if (!Status || *Status != 0)
    return Status;
  for (const Argument *Input : Command.inputs()) {
    if (!isCOrCxx(Input))
      continue;
    Expected<UnitSteps> Steps = UnitSteps::create(With, Command, *Input);
    if (!Steps)
      return Steps.takeError();
    StringRef Reason = "its command seems to compile several files into one, or has an option that "
                       "is not known here";
    if (Error Failure = SourceBuild(With, *Steps, Command.Output, "").recordUnprobed(Reason)) {
      if (sys::fs::is_regular_file(Command.Output))
        sys::fs::remove(Command.Output);
      return Failure;
    }
  }
  return 0;
}

Error Wrapper::writeWrappers() const {
  for (const GeneratedFile &File : With.Maps.Wrappers) {
    std::string Path = joinPath(With.Database.folder(), File.Name);
    if (!sys::fs::exists(Path))
      errs() << Path << ": note: these generated wrappers must be linked into the program, as a "
             << "link through ct-cc does\n";
    if (Error Failure = writeFile(Path, File.Text))
      return Failure;
  }
  return Error::success();
}

/// Runs what is left of the command: the other inputs, and the link.
Expected<int> Wrapper::finish(const std::map<const Argument *, std::string> &Objects) {
  bool Links = Command.Makes == Goal::Link, OnlyObjects = Objects.size() == Command.inputs().size();
  if (!Links && OnlyObjects)
    return 0;

  Words Line, Inputs;
  for (const Argument &A : Command.Arguments) {
    auto Object = Objects.find(&A);
    if (A.Use == Role::Input && (Links || Object == Objects.end())) {
      Inputs.push_back(Object == Objects.end() ? A.Text[0] : Object->second);
      append(Line, Object == Objects.end() ? inputWords(A) : Words{Object->second});
      if (Object == Objects.end() && !A.Language.empty())
        append(Line, {"-x", "none"});
    } else if (A.Use != Role::Input && (A.Use != Role::Dependency || Objects.empty())) {
      append(Line, A.Text);
    }
  }
  append(Line, Tools.leftoverFlags());
  append(Line, Tools.includeFlags(shippedPath("runtime/include")));
  if (Links) {
    Expected<Words> Runtime = runtimeArguments(With, Command, Inputs, Scratch);
    if (!Runtime)
      return Runtime.takeError();
    append(Line, *Runtime);
  }
  if (Links && OnlyObjects && !Command.has("-shared"))
    noteUnusedEntries(With.Maps, WrappersUsed);

  Words Whole = Command.Launchers;
  Whole.push_back(Command.Compiler);
  append(Whole, Line);
  if (!Links || !IsForBoard)
    return statusOf(runLongLine(Whole, Streams::Inherited));
  Expected<LinkLine> Link = LinkLine::parse(Whole, Command.Launchers.size() + 1, /*IsDriver=*/true);
  return Link ? linkForBoard(With, *Link, &Command) : Link.takeError();
}

Expected<int> Wrapper::runAll() {
  if (Error Failure = writeWrappers())
    return Failure;
  std::map<const Argument *, std::string> Objects;
  int Worst = 0;
  for (const Argument *Input : Command.inputs()) {
    if (!isCOrCxx(Input) || (Command.Makes == Goal::Link && Input->Text[0].ends_with(".pcm")))
      continue;
    std::string &Object = Objects[Input] = Tools.productOf(Command, *Input);
    if (Object.empty())
      if (Error Failure = Scratch
                              .file(withExtension(sys::path::filename(Input->Text[0]),
                                                  Tools.extension(Product::Object)))
                              .moveInto(Object))
        return Failure;
    Expected<int> Status = compile(*Input, Object);
    if (!Status)
      return Status;
    Worst = std::max(Worst, *Status);
  }
  if (Worst != 0)
    return Worst;
  return finish(Objects);
}

bool buildsNoCode(const CompilerCommand &Command) {
  auto IsHeader = [](const Argument *Input) { return kindOf(*Input) == InputKind::Header; };
  return Command.Makes == Goal::NoCode || all_of(Command.inputs(), IsHeader);
}

bool looksWrong(const CompilerCommand &Command) {
  auto IsCompiled = [](const Argument *Input) { return kindOf(*Input) != InputKind::Linked; };
  auto IsOutput = [&](const Argument *Input) {
    return sys::fs::equivalent(Input->Text[0], Command.Output);
  };
  return any_of(Command.inputs(), IsOutput) ||
         (Command.Makes != Goal::Link && !Command.Output.empty() &&
          count_if(Command.inputs(), IsCompiled) > 1);
}

Expected<int> runLinker(const Options &Given, const Words &CommandLine, Compilers &Asked) {
  Expected<LinkLine> Link = LinkLine::parse(CommandLine, 1, /*IsDriver=*/false);
  if (!Link)
    return Link.takeError();
  Expected<Setup> With = loadSetup(Given, absolutePath("."), Asked);
  if (!With)
    return With.takeError();
  const FileVersion Before = versionOfFile(Link->Output);
  Expected<int> Status = linkForBoard(*With, *Link, nullptr);
  if (Status && *Status == 0 && versionOfFile(Link->Output) != Before)
    keepLinkOptions(*With, *Link);
  return Status;
}

} // namespace

Expected<int> runInstrumented(const Options &Given, const Words &CommandLine) {
  std::string Here = absolutePath(".");
  Compilers Asked;
  if (isLinker(CommandLine[0]))
    return runLinker(Given, CommandLine, Asked);
  Expected<CompilerCommand> Command = Asked.parse(CommandLine, Here);
  if (!Command)
    return Command.takeError();
  std::vector<const Argument *> Inputs = Command->inputs();
  if (Inputs.empty() || isConfigureTest(*Command))
    return run(CommandLine);
  auto First = find_if(Inputs, isCOrCxx);
  const bool IsCxx = First != Inputs.end() && Command->isCxx(**First);
  const std::string SourceFolder =
      First == Inputs.end() ? Here : realPath(sys::path::parent_path((*First)->Text[0]));
  // A pass that only scans for dependencies, or precompiles a header, must find our headers too.
  Words Unchanged = CommandLine;
  auto Insert = [&, At = Command->Launchers.size() + 1](const Words &More) {
    Unchanged.insert(Unchanged.begin() + At, More.begin(), More.end());
  };
  Insert(Command->Tools->includeFlags(shippedPath("runtime/include")));
  auto AddPortHeaders = [&](const LoadedMaps &Maps, const CompilerFacts &Facts) {
    if (Facts.isBoard() && Facts.Can.Attributes)
      Insert(addPortHeaders(*Command, Maps));
  };
  if (buildsNoCode(*Command)) {
    Expected<Setup> With = loadOnlySettings(Given, SourceFolder);
    if (!With)
      return With.takeError();
    Insert(addSettingsMacros(*Command, With->Settings));
    if (!With->Maps.Folders.empty())
      if (const auto Facts = expectedToOptional(Asked.facts(*Command, IsCxx)))
        AddPortHeaders(With->Maps, *Facts);
    return run(Unchanged);
  }

  Expected<Setup> With = loadSetup(Given, SourceFolder, Asked);
  if (!With)
    return With.takeError();
  Expected<CompilerFacts> Facts = Asked.facts(*Command, IsCxx);
  if (!Facts)
    return Facts.takeError();
  const CompilerCommand AsGiven = *Command;
  const std::string Program =
      Command->Makes == Goal::Link ? Command->Tools->programOf(AsGiven) : "";
  const FileVersion Before = versionOfFile(Program);
  Insert(addSettingsMacros(*Command, With->Settings));
  AddPortHeaders(With->Maps, *Facts);
  Wrapper Build(*With, *Command, Facts->isBoard());
  Expected<int> Status = looksWrong(*Command) ? Build.runUnchanged(Unchanged) : Build.runAll();
  if (Status && *Status == 0 && versionOfFile(Program) != Before)
    keepLinkOptions(*With, AsGiven, IsCxx);
  return Status;
}

} // namespace ct
