#include "instrumenter/toolchain/CompilerCommand.h"
#include "formats/support/ResponseFiles.h"
#include "instrumenter/toolchain/Toolchain.h"
#include "clang/Driver/Types.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

/// As -x would name it; empty for what goes to the linker.
StringRef languageOfPath(StringRef Path) {
  namespace types = clang::driver::types;
  StringRef Extension = sys::path::extension(Path);
  if (!Extension.consume_front("."))
    return "";
  // Only GCC knows these.
  if (Extension == "sx")
    return "assembler-with-cpp";
  if (Extension == "ixx")
    return "c++-module";
  if (is_contained({"hp", "h++", "HPP", "tcc"}, Extension))
    return "c++-header";
  types::ID Type = types::lookupTypeForExtension(Extension);
  return Type == types::TY_INVALID || Type == types::TY_Object ? "" : types::getTypeName(Type);
}

StringRef languageOf(const Argument &Input) {
  return Input.Language.empty() ? languageOfPath(Input.Text[0]) : Input.Language;
}

bool isLauncher(StringRef Program) {
  return is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache"},
                      sys::path::filename(Program));
}

} // namespace

size_t launchersOf(const Words &Command) {
  size_t Count = 0;
  while (Count + 1 < Command.size() && isLauncher(Command[Count]) &&
         !Command[Count + 1].starts_with('-'))
    ++Count;
  return Count;
}

Expected<CompilerCommand> CompilerCommand::parse(const Words &Command, StringRef Directory,
                                                 const Toolchain &Tools) {
  CompilerCommand Result;
  Result.Tools = &Tools;
  Result.Directory = Directory.str();
  auto Next = Command.begin() + std::ptrdiff_t(launchersOf(Command));
  Result.Launchers.assign(Command.begin(), Next);
  Result.Compiler = *Next++;

  Words Line(Next, Command.end());
  if (Error Failure = expandResponseFiles(Line, Directory))
    return Failure;
  SmallVector<const char *> Expanded;
  for (const std::string &Word : Line)
    Expanded.push_back(Word.c_str());
  Tools.readArguments(Expanded, Result);
  return Result;
}

Words CompilerCommand::words(std::initializer_list<Role> Roles) const {
  Words Result;
  for (const Argument &A : Arguments)
    if (is_contained(Roles, A.Use))
      append(Result, A.Text);
  return Result;
}

Words CompilerCommand::values(std::initializer_list<StringRef> Names) const {
  Words Result;
  for (const Argument &A : Arguments)
    if (is_contained(Names, A.Name))
      Result.push_back(A.Value);
  return Result;
}

bool CompilerCommand::has(StringRef Name) const { return !values({Name}).empty(); }

bool CompilerCommand::has(StringRef Name, StringRef Value) const {
  return is_contained(values({Name}), Value);
}

bool CompilerCommand::hasPrefix(StringRef Prefix) const { return !last({Prefix}).empty(); }

StringRef CompilerCommand::last(std::initializer_list<StringRef> Prefixes) const {
  for (const Argument &A : reverse(Arguments))
    if (any_of(Prefixes, [&](StringRef Prefix) { return A.Name.starts_with(Prefix); }))
      return A.Name;
  return "";
}

std::vector<const Argument *> CompilerCommand::inputs() const {
  std::vector<const Argument *> Result;
  for (const Argument &A : Arguments)
    if (A.Use == Role::Input)
      Result.push_back(&A);
  return Result;
}

std::string CompilerCommand::prependPreprocessorOption(const std::string &Name,
                                                       const std::string &Value) {
  Arguments.insert(Arguments.begin(), {Role::Preprocessor, {Name + Value}, Name, Value});
  return Name + Value;
}

bool CompilerCommand::isPlainAssembly() const {
  return all_of(inputs(), [](const Argument *Input) {
    return Input->Language.empty() && StringRef(Input->Text[0]).ends_with(".s");
  });
}

bool CompilerCommand::isCxxDriver() const {
  return sys::path::filename(Compiler).contains("++") || has("--driver-mode=g++");
}

bool CompilerCommand::isCxx(const Argument &Input) const {
  return languageOf(Input).starts_with("c++") || (Input.Language.empty() && isCxxDriver());
}

InputKind kindOf(const Argument &Input) {
  StringRef Language = languageOf(Input);
  if (is_contained({"c", "c++", "cpp-output", "c++-cpp-output"}, Language))
    return InputKind::Source;
  if (Language.starts_with("c++-module") || Language == "pcm")
    return InputKind::Module;
  if (Language.contains("-header"))
    return InputKind::Header;
  return Language.empty() ? InputKind::Linked : InputKind::OtherCode;
}

bool isPreprocessed(const Argument &Input) { return languageOf(Input).ends_with("cpp-output"); }

Words inputWords(const Argument &Input) {
  if (Input.Language.empty())
    return Input.Text;
  return {"-x", Input.Language, Input.Text[0]};
}

bool hasSourceExtension(StringRef Path) { return is_contained({"c", "c++"}, languageOfPath(Path)); }

} // namespace ct
