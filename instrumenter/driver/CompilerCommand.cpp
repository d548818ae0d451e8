#include "instrumenter/driver/CompilerCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

/// A name that ends in '*' is a prefix, and one that ends in ':' takes a value, joined or not.
/// One that ends in '+' takes a value in the next word. The first that matches counts.
constexpr std::pair<Role, StringLiteral> KnownOptions[] = {
    {Role::Stage, "-c -S"},
    {Role::Output, "-o: --output+ --output=*"},
    {Role::Dependency, "-MD -MMD -MP -MG -MV -MF: -MT: -MQ: -Wp,-M*"},
    {Role::Presentation, "-P -C -CC -dD -dM -dN -dI -dU -H -include-pch+ -fdirectives-only "
                         "-fpch-* -frewrite-includes -fminimize-whitespace -fuse-line-directives"},
    {Role::Preprocessor, "-I: -D: -U: -A: -include: -imacros: -isystem: -iquote: -idirafter: "
                         "-iprefix: -iwithprefixbefore: -iwithprefix: -isysroot: -imultilib: "
                         "--include+ --include=* -Xpreprocessor+ -Wp,* -nostdinc* -nostdlibinc "
                         "-undef -finput-charset=* -trigraphs -traditional-cpp"},
    {Role::Link, "-l: -L: -Wl,* -Xlinker+ -T: -u+ -e+ -z+ --entry=* -static* -shared* -rdynamic "
                 "-pie -no-pie -nostdlib* -nostartfiles -nodefaultlibs -nolibc -r -s -fuse-ld=* "
                 "--ld-path=* -rtlib=* --rtlib=* -unwindlib=* --unwindlib=* -rpath+ -soname+"},
    {Role::SideOutput, "-v -Wa,* -Xassembler+ -save-temps* -fstack-usage -fcallgraph-info* "
                       "-fdump-* -fopt-info* -ftime-* -ftest-coverage --coverage -coverage -MJ: "
                       "-fsave-optimization-record* -aux-info+ -dumpbase+ -dumpdir+ "
                       "-dumpbase-ext+ -R* -gsplit-dwarf*"},
    // Clang makes some warnings errors by default, so what turns them off must reach every pass.
    {Role::Other, "-Wno-* -Xclang+ -mllvm+ --param+ -wrapper+ -G+ -frandom-seed=* -fprofile-* "
                  "-fdebug-* -ffile-* -fmacro-prefix-map=* -fdiagnostics-* -fmodule*"},
    {Role::Warning, "-W* -w -pedantic* --pedantic* -fanalyzer* --serialize-diagnostics+"},
    {Role::Target, "-m* -target+ --target=* --sysroot+ --sysroot=* -B: -specs+ --specs+ -specs=* "
                   "--specs=* --gcc-toolchain=* --gcc-install-dir=* --config+ --config=* "
                   "-stdlib=* -arch+ -EB -EL -fshort-wchar"},
    {Role::Dialect, "-std=* --std=* --std+ -ansi --driver-mode=* -f*"},
};

constexpr StringLiteral NoCodeOptions =
    "-E -M -MM -fsyntax-only -### --analyze -emit-ast --precompile --version --help* -dumpversion "
    "-dumpfullversion -dumpmachine -dumpspecs -print-* --print-* -run -ar";

/// How many words the option takes up, or 0 if `Names` does not hold it.
unsigned matchOption(StringRef Names, StringRef Word) {
  for (StringRef Name : split(Names, ' ')) {
    StringRef Stem = Name.drop_back();
    if ((Name.back() == ':' || Name.back() == '+') && Word == Stem)
      return 2;
    if ((Name.back() == ':' || Name.back() == '*') ? Word.starts_with(Stem) : Word == Name)
      return 1;
  }
  return 0;
}

std::pair<Role, size_t> classify(ArrayRef<const char *> Rest) {
  StringRef Word = Rest[0];
  // CMake names its precompiled header to Clang as -Xclang -include-pch -Xclang FILE.
  if (Word == "-Xclang" && Rest.size() >= 4 && StringRef(Rest[1]).starts_with("-include"))
    return {classify(Rest.drop_front()).first, 4};
  if (!Word.starts_with("-") || Word == "-")
    return {Role::Input, 1};
  for (const auto &[Use, Names] : KnownOptions)
    if (size_t Length = matchOption(Names, Word))
      return {Use, Length};
  return {Role::Other, 1};
}

StringRef languageOfPath(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  if (is_contained({".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"}, Extension))
    return "c++";
  return StringSwitch<StringRef>(Extension)
      .Case(".c", "c")
      .Case(".i", "cpp-output")
      .Case(".ii", "c++-cpp-output")
      .Default("");
}

StringRef languageOf(const Argument &Input) {
  return Input.Language.empty() ? languageOfPath(Input.Text[0]) : Input.Language;
}

bool isLauncher(StringRef Program) {
  return is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache"},
                      sys::path::filename(Program));
}

void noteArgument(CompilerCommand &Command, const Argument &New) {
  using Goal = CompilerCommand::Goal;
  StringRef Word = New.Text[0];
  if (matchOption(NoCodeOptions, Word))
    Command.Makes = Goal::NoCode;
  else if (New.Use == Role::Stage)
    Command.Makes = std::max(Command.Makes, Word == "-c" ? Goal::Object : Goal::Assembly);
  else if (New.Use == Role::Output && New.Text.size() == 2)
    Command.Output = New.Text[1];
  else if (New.Use == Role::Output)
    Command.Output = Word.starts_with("-o") ? Word.drop_front(2) : Word.split('=').second;
}

} // namespace

Expected<CompilerCommand> CompilerCommand::parse(const Words &Command, StringRef Directory) {
  CompilerCommand Result;
  Result.Directory = Directory.str();
  auto Next = Command.begin();
  while (Next + 1 != Command.end() && isLauncher(*Next) && !Next[1].starts_with('-'))
    Result.Launchers.push_back(*Next++);
  Result.Compiler = *Next++;

  SmallVector<const char *> Expanded;
  for (; Next != Command.end(); ++Next)
    Expanded.push_back(Next->c_str());
  BumpPtrAllocator Memory;
  cl::ExpansionContext Expansion(Memory, cl::TokenizeGNUCommandLine);
  if (Error Failure = Expansion.setCurrentDir(Directory).expandResponseFiles(Expanded))
    return Failure;

  std::string Language;
  for (ArrayRef<const char *> Rest = Expanded; !Rest.empty();) {
    size_t LanguageLength = matchOption("-x:", Rest[0]);
    auto [Use, Length] = classify(Rest);
    Length = std::max(Length, LanguageLength);
    if (Length > Rest.size()) {
      Result.Makes = Goal::NoCode; // The compiler will say which value is missing.
      break;
    }
    if (LanguageLength) {
      StringRef Name = Length == 2 ? Rest[1] : Rest[0] + 2;
      Language = Name == "none" ? "" : Name;
    } else {
      Result.Arguments.push_back({Use, Words(Rest.begin(), Rest.begin() + Length), Language});
      noteArgument(Result, Result.Arguments.back());
    }
    Rest = Rest.drop_front(Length);
  }
  return Result;
}

Words CompilerCommand::words(std::initializer_list<Role> Roles) const {
  Words Result;
  for (const Argument &A : Arguments)
    if (is_contained(Roles, A.Use))
      append(Result, A.Text);
  return Result;
}

bool CompilerCommand::has(StringRef Flag) const {
  return any_of(Arguments, [&](const Argument &A) { return A.Text[0] == Flag; });
}

bool CompilerCommand::hasPrefix(StringRef Prefix) const {
  return any_of(Arguments, [&](const Argument &A) { return A.Text[0].starts_with(Prefix); });
}

std::vector<const Argument *> CompilerCommand::inputs() const {
  std::vector<const Argument *> Result;
  for (const Argument &A : Arguments)
    if (A.Use == Role::Input)
      Result.push_back(&A);
  return Result;
}

bool CompilerCommand::isCxxDriver() const {
  return sys::path::filename(Compiler).contains("++") || has("--driver-mode=g++");
}

bool CompilerCommand::isSource(const Argument &Input) const {
  return Input.Text[0] != "-" && !Input.Text[0].starts_with("/dev/") &&
         is_contained({"c", "c++", "cpp-output", "c++-cpp-output"}, languageOf(Input));
}

bool CompilerCommand::isCxx(const Argument &Input) const {
  return languageOf(Input).starts_with("c++") || (Input.Language.empty() && isCxxDriver());
}

bool CompilerCommand::isPreprocessed(const Argument &Input) const {
  return languageOf(Input).ends_with("cpp-output");
}

Words inputWords(const Argument &Input) {
  if (Input.Language.empty())
    return Input.Text;
  return {"-x", Input.Language, Input.Text[0]};
}

bool hasSourceExtension(StringRef Path) { return is_contained({"c", "c++"}, languageOfPath(Path)); }

} // namespace ct
