#include "instrumenter/driver/CompilerWrapper.h"
#include "formats/Files.h"
#include "instrumenter/driver/GeneratedText.h"
#include "instrumenter/driver/Places.h"
#include "instrumenter/driver/RuntimeLink.h"
#include "instrumenter/driver/UnitSteps.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace ct {
namespace {

using Goal = CompilerCommand::Goal;
using Product = Toolchain::Product;

Expected<int> statusOf(Expected<Finished> Done) {
  if (!Done)
    return Done.takeError();
  return Done->Status;
}

Expected<int> run(const Words &Line) { return statusOf(runProcess(Line, ".", Streams::Inherited)); }

bool isSourceFile(const Argument &Input) {
  return kindOf(Input) == InputKind::Source && Input.Text[0] != "-" &&
         !Input.Text[0].starts_with("/dev/");
}

bool succeeded(Expected<int> &Status) { return Status && *Status == 0; }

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
  return any_of(Command.inputs(), IsTestFile) || Command.Output == "/dev/null" ||
         StringRef(Command.Output).contains("/cmTC_");
}

class Wrapper {
public:
  Wrapper(Setup &With, const CompilerCommand &Command) : With(With), Command(Command) {}

  Expected<int> runAll();

private:
  std::string outputOf(const Argument &Source) const;
  Expected<int> compile(const Argument &Source, StringRef Object);
  Expected<int> compileInstrumented(const UnitSteps &Steps, std::string Text, StringRef Object,
                                    StringRef Output);
  Error writeWrappers() const;
  Expected<int> finish(const std::map<const Argument *, std::string> &Objects);

  Setup &With;
  const CompilerCommand &Command;
  const Toolchain &Tools = *Command.Tools;
  ScratchFolder Scratch;
  StringSet<> WrappersUsed;
};

/// What the user's command makes of the source.
std::string Wrapper::outputOf(const Argument &Source) const {
  if (!Command.Output.empty())
    return Command.Output;
  return withExtension(
      sys::path::filename(Source.Text[0]),
      Tools.extension(Command.Makes == Goal::Assembly ? Product::Assembly : Product::Object));
}

Expected<int> Wrapper::compile(const Argument &Source, StringRef Object) {
  Expected<UnitSteps> Steps = UnitSteps::create(With, Command, Source);
  if (!Steps)
    return Steps.takeError();
  Words Dependencies = Tools.dependencyFlags(Command, outputOf(Source));
  Words Original = Tools.originalLine(Steps->command(), Dependencies, Object);
  if (isGeneratedFile(Steps->sourcePath()))
    return run(Original);

  bool IsGnu = Tools.writesDependenciesWhilePreprocessing();
  Expected<Finished> Text = Steps->preprocess(IsGnu ? Dependencies : Words());
  if (!Text)
    return Text.takeError();
  std::string Output = absolutePath(outputOf(Source));
  if (Text->Status != 0 || !Steps->wantsInstrumenting(Text->Output)) {
    Expected<int> Status = run(Original);
    if (!succeeded(Status))
      return Status;
    if (Text->Status != 0) {
      sys::fs::remove(Object);
      return errorIn(Source.Text[0], "it compiles, but -E fails on it\n" + Text->Messages);
    }
    if (Error Failure = With.Database.forget(Steps->sourceName(), Output))
      return Failure;
    return 0;
  }

  // Other compilers may write a dependency file only when they compile.
  Expected<int> Status =
      IsGnu ? statusOf(Steps->check(Text->Output, Streams::Inherited)) : run(Original);
  if (succeeded(Status))
    Status = compileInstrumented(*Steps, std::move(Text->Output), Object, Output);
  if (!succeeded(Status) && sys::fs::is_regular_file(Object))
    sys::fs::remove(Object);
  return Status;
}

Expected<int> Wrapper::compileInstrumented(const UnitSteps &Steps, std::string Text,
                                           StringRef Object, StringRef Output) {
  if (Error Failure = With.Database.create())
    return Failure;
  Expected<InstrumentedUnit> Unit = Steps.instrument(std::move(Text));
  if (!Unit)
    return Unit.takeError();
  for (const Diagnostic &Warning : Unit->Warnings)
    errs() << Warning << "\n";
  WrappersUsed.insert(Unit->WrappersUsed.begin(), Unit->WrappersUsed.end());

  // The extension, unlike -x, lets distcc send the file to another machine.
  Expected<std::string> File = Scratch.file(
      withExtension(sys::path::filename(Steps.sourcePath()),
                    Tools.extension(Steps.facts().IsCxx ? Product::CxxText : Product::CText)));
  if (!File)
    return File.takeError();
  if (Error Failure = With.Database.store(Unit->Record, Output))
    return Failure;
  if (Error Failure = writeFile(*File, Unit->Render(Unit->Record.FirstTag)))
    return Failure;
  Words Line = Tools.instrumentedLine(Command);
  append(Line, {*File, "-o", Object.str()});
  Expected<int> Status = run(Line);
  if (!Status || *Status == 0)
    return Status;

  if (Error Failure = With.Database.forget(Unit->Record.Source, Output))
    return Failure;
  // The check may have stopped short of the pass that finds the fault, such as the assembler.
  Expected<Finished> Original =
      runProcess(Tools.originalLine(Steps.command(), {}, Object), ".", Streams::Captured);
  if (!Original || Original->Status != 0)
    return statusOf(std::move(Original));
  return errorIn(Steps.sourcePath(), "it compiles, but not once it is instrumented; exclude the "
                                     "function above in ct.yaml, and please report this");
}

Error Wrapper::writeWrappers() const {
  for (const GeneratedFile &File : With.Maps.Wrappers) {
    std::string Path = joinPath(With.Database.folder(), File.Name);
    if (!sys::fs::exists(Path))
      errs() << Path << ": note: these generated wrappers must be linked into the program; "
             << "ct-cc does so for Linux\n";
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
    noteUnusedEntries(With.Maps.Entries, WrappersUsed);

  if (!sys::commandLineFitsWithinSystemLimits(Command.Compiler,
                                              SmallVector<StringRef>(Line.begin(), Line.end()))) {
    Expected<std::string> File = Scratch.file("arguments");
    if (!File)
      return File.takeError();
    if (Error Failure = writeFile(*File, joinWords(Line)))
      return Failure;
    Line = {"@" + *File};
  }
  Words Whole = Command.Launchers;
  Whole.push_back(Command.Compiler);
  append(Whole, Line);
  return run(Whole);
}

Expected<int> Wrapper::runAll() {
  if (Error Failure = writeWrappers())
    return Failure;
  std::map<const Argument *, std::string> Objects;
  int Worst = 0;
  for (const Argument *Input : Command.inputs()) {
    if (!isSourceFile(*Input))
      continue;
    std::string &Object = Objects[Input] = outputOf(*Input);
    if (Command.Makes == Goal::Link)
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

/// Whether the command builds no code of the project, or is one that the compiler will refuse.
bool passesThrough(const CompilerCommand &Command) {
  std::vector<const Argument *> Inputs = Command.inputs();
  auto IsHeader = [](const Argument *Input) {
    return Input->Language.ends_with("-header") ||
           is_contained({".h", ".hh", ".hpp", ".hxx"}, sys::path::extension(Input->Text[0]));
  };
  auto IsOutput = [&](const Argument *Input) {
    return sys::fs::equivalent(Input->Text[0], Command.Output);
  };
  return Command.Makes == Goal::NoCode || all_of(Inputs, IsHeader) || isConfigureTest(Command) ||
         any_of(Inputs, IsOutput) ||
         (Command.Makes != Goal::Link && !Command.Output.empty() && Inputs.size() > 1);
}

} // namespace

Expected<int> runInstrumented(const Options &Given, const Words &CommandLine) {
  std::string Here = absolutePath(".");
  Compilers Asked;
  Expected<CompilerCommand> Command = Asked.parse(CommandLine, Here);
  if (!Command)
    return Command.takeError();
  std::vector<const Argument *> Inputs = Command->inputs();
  if (passesThrough(*Command)) {
    Words Line = CommandLine;
    // A pass that only scans for dependencies, or precompiles a header, must find ct.h too.
    if (!Inputs.empty() && !isConfigureTest(*Command))
      append(Line, Command->Tools->includeFlags(shippedPath("runtime/include")));
    return run(Line);
  }

  auto First = find_if(Inputs, [&](const Argument *Input) { return isSourceFile(*Input); });
  Expected<Setup> With = loadSetup(
      Given, First == Inputs.end() ? Here : absolutePath(sys::path::parent_path((*First)->Text[0])),
      Asked);
  if (!With)
    return With.takeError();
  return Wrapper(*With, *Command).runAll();
}

} // namespace ct
