#include "instrumenter/toolchain/GnuOptions.h"
#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
namespace driver_table = clang;
#else
#include "clang/Driver/Options.h"
namespace driver_table = clang::driver;
#endif

using namespace llvm;

namespace ct {
namespace {

using Goal = CompilerCommand::Goal;

/// By Argument::Name. The first that matches counts.
constexpr std::pair<Role, StringLiteral> RolesByName[] = {
    {Role::Stage, "-c -S"},
    {Role::Output, "-o"},
    {Role::Dependency, "-MD -MMD -MP -MG -MV -MF -MT -MQ -Wp,-M* -fdeps-* -Mmodules -Mno-modules"},
    {Role::Presentation,
     "-P -C -CC -dD -dM -dN -dI -dU -H -fdirectives-only -fpch-* "
     "-fdebug-cpp -frewrite-includes -fminimize-whitespace -fuse-line-directives"},
    {Role::Preprocessor, "-A -imultilib -imultiarch --embed-dir* -Xpreprocessor -Wp,* -nostdinc* "
                         "-nostdlibinc -undef -finput-charset=* -trigraphs -ftrigraphs "
                         "-traditional-cpp"},
    {Role::Link, "-l -L -Wl,* -Xlinker -T* -u -e -z --entry* -static* -shared* -rdynamic -pie "
                 "-no-pie -nostdlib* -nostartfiles -nodefaultlibs -nolibc -r -s -fuse-ld=* "
                 "--ld-path=* -rtlib=* -unwindlib=* -rpath -soname -h"},
    {Role::SideOutput, "-v -save-temps* -fstack-usage -fcallgraph-info* -fdump-* -fopt-info* "
                       "-ftime-* -ftest-coverage -MJ -fsave-optimization-record* -aux-info* "
                       "-dumpbase* --dumpbase* -dumpdir --dumpdir -R* -gsplit-dwarf*"},
    {Role::Object, "-Wa,* -Xassembler --for-assembler* -coverage --coverage"},
    // Clang makes some warnings errors by default, so what turns them off must reach every pass.
    {Role::Other, "-Wno-* -Xclang -mllvm -frandom-seed=* -fprofile-* -fdebug-* -ffile-* "
                  "-fmacro-prefix-map=* -fdiagnostics-* -fmodule*"},
    {Role::Warning, "-W* -w -pedantic* -fanalyzer* -serialize-diagnostics"},
    {Role::Target, "-m* --target=* --sysroot=* -B -specs* --gcc-toolchain=* --gcc-install-dir=* "
                   "--config=* -stdlib=* -arch -EB -EL -fshort-wchar"},
    {Role::Dialect, "-std=* -ansi --driver-mode=* -f*"},
};

constexpr StringLiteral NoCodeOptions =
    "-E -M -MM -fsyntax-only -### --analyze -emit-ast --precompile --version -help --help* "
    "-dumpversion -dumpfullversion -dumpmachine -dumpspecs -print-* --print-*";

Role roleOf(StringRef Name) {
  for (const auto &[Use, Names] : RolesByName)
    if (isOneOf(Name, Names))
      return Use;
  return Role::Other;
}

struct ReadArgument : Argument {
  bool IsKnown = true;
};

/// Takes the argument at `Index`. Gives nothing if its value is missing.
std::optional<ReadArgument> takeFromTable(const opt::InputArgList &List, unsigned &Index) {
  namespace options = driver_table::options;
  StringRef Word = List.getArgString(Index);
  std::unique_ptr<opt::Arg> Parsed = driver_table::getDriverOptTable().ParseOneArg(
      List, Index, opt::Visibility(options::ClangOption));
  if (!Parsed)
    return std::nullopt;
  const opt::Option &Known = Parsed->getOption();
  ReadArgument Read;
  // The table ends in rows that take any word of a kind, only to refuse it.
  if (Known.getKind() == opt::Option::UnknownClass ||
      is_contained({"--", "-a", "-X"}, Known.getPrefixedName())) {
    Read.IsKnown = false;
    Read.Name = Word;
  } else {
    Read.Name = Known.getPrefixedName();
    Read.Value = join(Parsed->getValues(), ",");
    if (Known.getKind() == opt::Option::JoinedClass ||
        Known.getKind() == opt::Option::CommaJoinedClass)
      Read.Name += Read.Value;
  }
  Read.Use = roleOf(Read.Name);
  if (Read.Use == Role::Other && Known.matches(options::OPT_Preprocessor_Group) &&
      !Read.Name.starts_with("-f"))
    Read.Use = Role::Preprocessor;
  return Read;
}

std::optional<ReadArgument> takeArgument(ArrayRef<const char *> Given,
                                         const opt::InputArgList &List, OwnArity Own,
                                         unsigned &Index) {
  const unsigned First = Index;
  StringRef Word = Given[First];
  std::optional<ReadArgument> Read;
  if (!Word.starts_with("-") || Word == "-") {
    Read = ReadArgument{{Role::Input}};
    ++Index;
  } else if (size_t Length = Own(Given.drop_front(First))) {
    if ((Index += Length) <= Given.size())
      Read = ReadArgument{{roleOf(Word), {}, Word.str(), Length > 1 ? Given[Index - 1] : ""}};
  } else {
    Read = takeFromTable(List, Index);
  }
  if (Read)
    Read->Text.assign(Given.begin() + First, Given.begin() + Index);
  return Read;
}

void noteGoal(const Argument &New, CompilerCommand &Command) {
  if (isOneOf(New.Name, NoCodeOptions))
    Command.Makes = Goal::NoCode;
  else if (New.Use == Role::Stage)
    Command.Makes = std::max(Command.Makes, New.Name == "-c" ? Goal::Object : Goal::Assembly);
  else if (New.Use == Role::Output)
    Command.Output = New.Value;
}

/// Whether a word after an option that no table has is its value. It then stays behind that option
/// in every pass.
bool mustBeValue(const Argument &Word, const CompilerCommand &Command) {
  if (Word.Use != Role::Input || kindOf({Role::Input, Word.Text}) != InputKind::Linked ||
      Word.Text[0] == "-")
    return false;
  std::string Path = absolutePath(Word.Text[0], Command.Directory);
  return !sys::fs::exists(Path) || sys::fs::is_directory(Path) ||
         (Command.Makes != Goal::Link && Word.Language.empty());
}

} // namespace

bool isOneOf(StringRef Name, StringRef Names) {
  return any_of(split(Names, ' '), [&](StringRef Candidate) {
    return Candidate.consume_back("*") ? Name.starts_with(Candidate) : Name == Candidate;
  });
}

void readGnuOptions(ArrayRef<const char *> Given, OwnArity Own, CompilerCommand &Command) {
  const opt::InputArgList List(Given.begin(), Given.end());
  std::vector<ReadArgument> All;
  std::string Language;
  for (unsigned Index = 0; Index < Given.size();) {
    std::optional<ReadArgument> Read = takeArgument(Given, List, Own, Index);
    if (!Read) {
      Command.Makes = Goal::NoCode; // The compiler will say which value is missing.
      return;
    }
    if (Read->Name == "-x") {
      Language = Read->Value == "none" ? "" : Read->Value;
      continue;
    }
    Read->Language = Language;
    noteGoal(*Read, Command);
    All.push_back(std::move(*Read));
  }

  bool MayTakeValue = false;
  for (ReadArgument &Read : All) {
    if (std::exchange(MayTakeValue, !Read.IsKnown) && mustBeValue(Read, Command))
      Command.Arguments.back().Text.push_back(Read.Text[0]);
    else
      Command.Arguments.push_back(std::move(Read));
  }
}

void splitPreprocessorOptions(CompilerCommand &Command) {
  std::vector<Argument> Split;
  bool ValueIsDue = false;
  auto Add = [&](StringRef Word, Words Text) {
    Role Use = roleOf(Word.starts_with("-M") ? "-MD" : Word);
    if (ValueIsDue)
      Use = Role::Dependency;
    else if (Use != Role::Dependency && Use != Role::Presentation)
      Use = Role::Preprocessor;
    // To the preprocessor itself, -MD names the file.
    ValueIsDue = !ValueIsDue && isOneOf(Word, "-MD -MMD -MF -MT -MQ");
    Split.push_back({Use, std::move(Text), ("-Wp," + Word).str()});
  };
  for (Argument &A : Command.Arguments) {
    if (A.Name == "-Xpreprocessor")
      Add(A.Value, A.Text);
    else if (A.Name.starts_with("-Wp,"))
      for (StringRef Word : split(A.Value, ','))
        Add(Word, {("-Wp," + Word).str()});
    else
      Split.push_back(std::move(A));
  }
  Command.Arguments = std::move(Split);
}

} // namespace ct
