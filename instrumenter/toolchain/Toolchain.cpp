#include "instrumenter/toolchain/Toolchain.h"
#include "formats/support/Files.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "instrumenter/toolchain/TargetFacts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {

/// A command that links may carry the -std of the other language, which Clang would refuse.
static Words flagsThatDefine(const CompilerCommand &Command, bool IsCxx) {
  Words Flags;
  for (const Argument &A : Command.Arguments)
    if ((A.Use == Role::Target || A.Use == Role::Dialect) &&
        (!A.Name.starts_with("-std=") || StringRef(A.Name).contains("++") == IsCxx))
      append(Flags, A.Text);
  return Flags;
}

std::string withExtension(StringRef Path, StringRef Extension) {
  SmallString<128> Result(Path);
  sys::path::replace_extension(Result, Extension);
  return Result.str().str();
}

void Toolchain::readArguments(ArrayRef<const char *> Given, CompilerCommand &Command) const {
  // A letter that takes a value in Clang may stand alone here, and must not swallow a source.
  auto Own = [](ArrayRef<const char *> Rest) -> size_t {
    StringRef Word = Rest[0], Next = Rest.size() > 1 ? Rest[1] : "";
    return Word.size() == 2 && Word != "-o" && !isOneOf(Word, "-c -S -E -M -w") &&
           (Next.starts_with("-") || hasSourceExtension(Next));
  };
  readGnuOptions(Given, Own, Command);
}

Words Toolchain::macroQuery(const CompilerCommand &Command, bool IsCxx) const {
  Words Line = {Command.Compiler};
  append(Line, flagsThatDefine(Command, IsCxx));
  append(Line, {"-w", "-dM", "-E", "-x", IsCxx ? "c++" : "c", "/dev/null"});
  return Line;
}

Words Toolchain::systemFolders(StringRef Messages) const {
  // The list stands after the last line that names `<...>`, in any language.
  Words Folders;
  for (StringRef Line : drop_begin(split(Messages.rsplit("#include <...>").second, '\n'))) {
    if (!Line.starts_with(" "))
      break;
    Folders.push_back(Line.trim().str());
  }
  return Folders;
}

CompilerFacts Toolchain::describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                                  bool IsCxx) const {
  return deduceFacts(Defined, flagsThatDefine(Command, IsCxx), IsCxx);
}

StringRef Toolchain::extension(Product Kind) const {
  switch (Kind) {
  case Product::Object:
    return "o";
  case Product::Assembly:
    return "s";
  case Product::CText:
    return "i";
  case Product::CxxText:
    break;
  }
  return "ii";
}

std::string Toolchain::programOf(const CompilerCommand &Link) const {
  return Link.Output.empty() ? "a.out" : Link.Output;
}

std::string Toolchain::productOf(const CompilerCommand &Command, const Argument &Source) const {
  using Goal = CompilerCommand::Goal;
  if (Command.Makes == Goal::Link)
    return "";
  if (!Command.Output.empty())
    return Command.Output;
  return withExtension(
      sys::path::filename(Source.Text[0]),
      extension(Command.Makes == Goal::Assembly ? Product::Assembly : Product::Object));
}

Words Toolchain::librariesOf(const CompilerCommand &Link) const {
  Words Files;
  for (const std::string &Name : Link.values({"-l"}))
    for (const std::string &Folder : Link.values({"-L"}))
      Files.push_back(
          joinPath(Folder, Name.starts_with(':') ? Name.substr(1) : "lib" + Name + ".a"));
  return Files;
}

Words Toolchain::dependencyFlags(const CompilerCommand &Command, StringRef Output) const {
  Words Flags = Command.words({Role::Dependency});
  if ((Command.has("-MD") || Command.has("-MMD")) && !Command.has("-MF"))
    append(Flags, {"-MF", withExtension(Output, "d")});
  return Flags;
}

const char *Toolchain::stageFlag(const CompilerCommand &Command) {
  return Command.Makes == CompilerCommand::Goal::Assembly ? "-S" : "-c";
}

Words Toolchain::originalFlags(const SourceCommand &Unit) const {
  Words Line = {Unit.Command.Compiler};
  append(Line, Unit.Command.words(
                   {Role::Preprocessor, Role::Warning, Role::Target, Role::Dialect, Role::Other}));
  append(Line, includeFlags(Unit.OwnHeaders));
  return Line;
}

Words Toolchain::preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const {
  Words Line = originalFlags(Unit);
  append(Line, Dependencies);
  Line.push_back("-E");
  append(Line, inputWords(Unit.Source));
  return Line;
}

Words Toolchain::originalLine(const SourceCommand &Unit, const Words &Dependencies,
                              StringRef Output) const {
  Words Line = Unit.Command.Launchers;
  append(Line, originalFlags(Unit));
  append(Line, Unit.Command.words({Role::Presentation, Role::SideOutput, Role::Object}));
  append(Line, Dependencies);
  append(Line, {stageFlag(Unit.Command), "-o", Output.str()});
  append(Line, inputWords(Unit.Source));
  return Line;
}

Words Toolchain::fullCheckLine(const SourceCommand &Unit, StringRef Output) const {
  Words Line = originalFlags(Unit);
  append(Line, Unit.Command.words({Role::Object}));
  append(Line, {stageFlag(Unit.Command), "-o", Output.str()});
  append(Line, inputWords(Unit.Source));
  return Line;
}

Words Toolchain::instrumentedLine(const CompilerCommand &Command) const {
  Words Line = Command.Launchers;
  Line.push_back(Command.Compiler);
  append(Line,
         Command.words({Role::SideOutput, Role::Object, Role::Target, Role::Dialect, Role::Other}));
  Line.push_back(stageFlag(Command));
  return Line;
}

Words Toolchain::comparisonLine(const CompilerCommand &Command, bool) const {
  CompilerCommand Plain = Command;
  Plain.Launchers.clear();
  Plain.Makes = CompilerCommand::Goal::Object;
  erase_if(Plain.Arguments, [](const Argument &A) { return A.Use == Role::SideOutput; });
  return instrumentedLine(Plain);
}

const Toolchain &genericToolchain() {
  static const Toolchain Family;
  return Family;
}

} // namespace ct
