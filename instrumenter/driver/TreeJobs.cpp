#include "instrumenter/driver/TreeJobs.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "instrumenter/driver/GeneratedText.h"
#include "instrumenter/driver/Options.h"
#include "instrumenter/driver/Places.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <tuple>

using namespace llvm;

namespace ct {
namespace {

Words compilerWords(const std::string &Compiler) {
  if (Compiler.empty())
    return {"cc"};
  return sys::fs::exists(Compiler) ? Words{Compiler} : splitWords(Compiler);
}

/// Of the command's inputs only `Source` is kept.
Error addJob(TreePlan &Plan, Compilers &Asked, const Words &Line, StringRef Directory,
             const std::string &Source) {
  Expected<CompilerCommand> Command = Asked.parse(Line, Directory);
  if (!Command)
    return Command.takeError();
  bool Found = false;
  erase_if(Command->Arguments, [&](const Argument &A) {
    return A.Use == Role::Input &&
           (absolutePath(A.Text[0], Directory) != Source || std::exchange(Found, true));
  });
  if (!Found)
    Command->Arguments.push_back({Role::Input, {Source}});
  Command->Makes = CompilerCommand::Goal::Object;
  Plan.Jobs.push_back({Line, std::move(*Command), Source});
  return Error::success();
}

Error addSources(Words &Sources, const std::string &Folder) {
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Code, /*follow_symlinks=*/false), End;
       Entry != End && !Code; Entry.increment(Code)) {
    const std::string &Path = Entry->path();
    if (sys::path::filename(Path).starts_with(".") || sys::path::filename(Path) == "CMakeFiles")
      Entry.no_push();
    else if (sys::fs::is_symlink_file(Path) && sys::fs::is_directory(Path) &&
             !isWithin(realPath(Path), realPath(Folder)))
      errs() << Diagnostic{{Path},
                           Diagnostic::Note,
                           "this link is not followed; name it to have its sources instrumented"}
             << "\n";
    else if (hasSourceExtension(Path) && sys::fs::is_regular_file(Path) && !isGeneratedFile(Path))
      Sources.push_back(sys::path::remove_leading_dotslash(Path).str());
  }
  return Code ? errorIn(Folder, "cannot read all of it: " + Code.message()) : Error::success();
}

Error addFromFiles(TreePlan &Plan, Compilers &Asked, const TreeRequest &Request) {
  Words Sources;
  for (const std::string &Input : Request.Inputs) {
    if (sys::fs::is_directory(Input)) {
      if (Error Failure = addSources(Sources, Input))
        return Failure;
    } else if (hasSourceExtension(Input) || is_contained(Request.Flags, "-x")) {
      Sources.push_back(Input);
    } else {
      return errorIn(Input, "this is not named as a C or C++ source; a header is instrumented with "
                            "the sources that include it, and for another name add `-- -x c`");
    }
  }
  std::string Here = absolutePath(".");
  for (const std::string &Source : Sources) {
    Words Line = compilerWords(Request.Compiler);
    append(Line, Request.Flags);
    Line.push_back(Source);
    if (Error Failure = addJob(Plan, Asked, Line, Here, absolutePath(Source, Here)))
      return Failure;
  }
  return Error::success();
}

Error addFromCompileCommands(TreePlan &Plan, Compilers &Asked, const TreeRequest &Request,
                             const Options &Given) {
  std::string Path = absolutePath(Request.CompileCommands);
  if (sys::fs::is_directory(Path))
    Path = joinPath(Path, CompileCommandsName);
  if (sys::fs::equivalent(Path, joinPath(Request.OutputFolder, CompileCommandsName)))
    return errorIn(Path, "the output would overwrite it; give -o another folder");
  Expected<std::string> Text = readTextFile(Path, /*Limit=*/1 << 30);
  if (!Text)
    return Text.takeError();
  std::string Cause;
  auto Entries = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      *Text, Cause, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Entries)
    return errorIn(Path, "this is not a compilation database: " + Cause);

  std::map<std::string, bool> Wanted; // Whether each input has been met.
  for (const std::string &Input : Request.Inputs)
    Wanted[absolutePath(Input)] = false;
  for (clang::tooling::CompileCommand &Entry : Entries->getAllCompileCommands()) {
    std::string Directory = absolutePath(Entry.Directory, sys::path::parent_path(Path));
    std::string Source = absolutePath(Entry.Filename, Directory);
    bool IsWanted = Wanted.empty();
    for (StringRef Part = Source; !Part.empty(); Part = sys::path::parent_path(Part))
      if (auto Input = Wanted.find(Part.str()); Input != Wanted.end())
        IsWanted = Input->second = true;
    if (!IsWanted)
      continue;
    Words &Line = Entry.CommandLine;
    if (Line.empty())
      return errorIn(Path, "the command for " + Entry.Filename + " is empty");
    if (sys::path::filename(Line[0]) == "ct-cc")
      Line.erase(Line.begin(), Line.begin() + std::min(Given.commandStart(Line), Line.size() - 1));
    if (!Request.Compiler.empty()) {
      Words Compiler = compilerWords(Request.Compiler);
      Line.insert(Line.erase(Line.begin()), Compiler.begin(), Compiler.end());
    }
    append(Line, Request.Flags);
    if (Error Failure = addJob(Plan, Asked, Line, Directory, Source))
      return Failure;
  }
  for (const auto &[Input, Met] : Wanted)
    if (!Met)
      return errorIn(Input, Path + " has no command for it");
  Plan.IsWholeProgram = Wanted.empty();
  return Error::success();
}

bool isSourceJob(const TreeJob &Job) {
  return kindOf(*Job.Command.inputs()[0]) == InputKind::Source;
}

} // namespace

Expected<TreePlan> findJobs(const TreeRequest &Request, const Options &Given, Compilers &Asked) {
  for (const std::string &Input : Request.Inputs) {
    if (!sys::fs::exists(Input))
      return errorIn(Input, "there is no such file or folder");
    if (sys::fs::equivalent(Input, Request.OutputFolder))
      return errorIn(Input, "the output would overwrite these sources; give -o another folder");
  }
  TreePlan Plan;
  if (Error Failure = Request.CompileCommands.empty()
                          ? addFromFiles(Plan, Asked, Request)
                          : addFromCompileCommands(Plan, Asked, Request, Given))
    return Failure;

  auto Key = [](const TreeJob &Job) {
    return std::tie(Job.Source, Job.Command.Directory, Job.Line);
  };
  llvm::sort(Plan.Jobs, [&](const TreeJob &A, const TreeJob &B) { return Key(A) < Key(B); });
  Plan.Jobs.erase(unique(Plan.Jobs,
                         [&](const TreeJob &A, const TreeJob &B) {
                           return Request.CompileCommands.empty() ? A.Source == B.Source
                                                                  : Key(A) == Key(B);
                         }),
                  Plan.Jobs.end());
  for (const TreeJob &Job : make_filter_range(Plan.Jobs, isSourceJob)) {
    StringRef Folder = sys::path::parent_path(Job.Source);
    Plan.SourceFolder =
        Plan.SourceFolder.empty() ? Folder : commonFolder(Folder, Plan.SourceFolder);
  }
  if (Plan.SourceFolder.empty())
    return createStringError("found no C or C++ source to instrument");
  return Plan;
}

Error placeOutputs(TreePlan &Plan, StringRef Root, StringRef OutputFolder) {
  if (sys::fs::exists(joinPath(OutputFolder, "CMakeCache.txt")))
    return errorIn(OutputFolder, "this is CMake's own folder; give -o another, such as one in it");
  StringRef Base = isWithin(Plan.SourceFolder, Root) ? Root : Plan.SourceFolder;
  StringSet<> Taken;
  for (TreeJob &Job : make_filter_range(Plan.Jobs, isSourceJob)) {
    if (isGeneratedFile(Job.Source))
      return errorIn(Job.Source, "ct-instrument wrote this file; give it the original");
    std::string Plain = joinPath(OutputFolder, relativePath(Job.Source, Base));
    StringRef Extension = sys::path::extension(Plain);
    Job.Output = Plain;
    // A source that is built in several configurations has an output for each.
    for (unsigned N = 2; !Taken.insert(Job.Output).second; ++N)
      Job.Output =
          (StringRef(Plain).drop_back(Extension.size()) + "." + Twine(N) + Extension).str();
    if (sys::fs::exists(Job.Output) && !isGeneratedFile(Job.Output))
      return errorIn(Job.Output, "the output would overwrite this source; give -o a folder that "
                                 "holds no sources");
  }
  return Error::success();
}

} // namespace ct
