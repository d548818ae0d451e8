// SDCC's command line. It compiles one source at a time, and keeps the object and the listings
// even when it links.
#include "formats/support/Files.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "instrumenter/toolchain/SdccDialect.h"
#include "instrumenter/toolchain/Toolchain.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

/// The value is the rest of the word, or else the next word.
constexpr StringLiteral SdccOptionsWithValues =
    "-o -x -I -D -U -A -L -l -Wp -Wa -Wl -bo -ba --include --lib-path --disable-warning "
    "--callee-saves --codeseg --constseg --dataseg --peep-file --max-allocs-per-node --sdcccall "
    "--code-loc --code-size --data-loc --idata-loc --iram-size --stack-loc --stack-size "
    "--xram-loc --xram-size --xstack-loc --tini-libid";

/// The sizes and places of memories are not among the linker's, as start-up code depends on them.
constexpr std::pair<Role, StringLiteral> SdccRoles[] = {
    {Role::Stage, "-c --compile-only -S"},
    {Role::Output, "-o"},
    {Role::Dependency, "-MD -MMD -MP"},
    {Role::Presentation, "-V --verbose --use-stdout --cyclomatic -C -d*"},
    {Role::Preprocessor, "-I -D -U -A --include --nostdinc"},
    {Role::Warning, "--Werror --vc"},
    {Role::SideOutput, "--dump-*"},
    {Role::Object, "-Wa --debug"},
    {Role::Link, "-l -L --lib-path -Wl --nostdlib"},
    {Role::Target, "-m* -p* --model-* --stack-auto --xstack --sdcccall --parms-in-bank1"},
    {Role::Dialect, "--std* --fsigned-char --fdollars-in-identifiers"},
};

constexpr StringLiteral SdccNoCodeOptions =
    "-E --preprocessonly -M -MM --c1mode --syntax-only -v --version -h --help --print-search-dirs";

/// Takes one option off `Rest`. Gives nothing if its value is missing.
std::optional<Argument> takeSdccOption(ArrayRef<const char *> &Rest) {
  const StringRef Word = Rest[0];
  Argument Option{Role::Other, {Word.str()}, Word.str()};
  Rest = Rest.drop_front();
  for (StringRef Name : split(SdccOptionsWithValues, ' ')) {
    if (!Word.starts_with(Name) || Word == "--callee-saves-bc")
      continue;
    Option.Name = Name;
    Option.Value = Word.drop_front(Name.size());
    if (Word == Name) {
      if (Rest.empty())
        return std::nullopt;
      Option.Text.push_back(Option.Value = Rest[0]);
      Rest = Rest.drop_front();
    }
    break;
  }
  if (Option.Name == "-Wp") { // As splitPreprocessorOptions knows it.
    Option.Value = StringRef(Option.Value).ltrim(',').str();
    Option.Name += "," + Option.Value;
  }
  for (const auto &[Use, Names] : reverse(SdccRoles))
    if (isOneOf(Option.Name, Names))
      Option.Use = Use;
  return Option;
}

/// SDCC compiles the first source, and links it first. Of any other source it only warns.
void keepOneSource(CompilerCommand &Command) {
  std::vector<Argument> &All = Command.Arguments;
  const auto IsSource = [](const Argument &A) {
    return A.Use == Role::Input && kindOf(A) == InputKind::Source;
  };
  const auto Source = find_if(All, IsSource);
  if (Source == All.end())
    return;
  std::rotate(All.begin(), Source, Source + 1);
  for (Argument &A : drop_begin(All))
    if (IsSource(A) || (A.Use == Role::Input && Command.Makes != CompilerCommand::Goal::Link))
      A.Use = Role::Dependency; // The role that only the compile of the original gets.
}

bool namesOutputFile(const CompilerCommand &Command) {
  return !Command.Output.empty() && !Command.Output.ends_with('/');
}

/// A library may be a mere list of objects.
Words objectsListedIn(const std::string &Library) {
  const std::string Text = expectedToOptional(readFile(Library)).value_or("");
  if (Text.starts_with("!<arch>") || Text.starts_with("<SDCCLIB>"))
    return {};
  SmallVector<StringRef> Names;
  SplitString(Text, Names, "\r\n");
  Words Objects;
  for (StringRef Name : Names)
    Objects.push_back(absolutePath(Name.str() + (Name.ends_with(".rel") ? "" : ".rel"),
                                   sys::path::parent_path(Library)));
  return Objects;
}

/// The format is text. `A NAME size 8 flags 20` opens an area, and the `S _name Def0004` after it
/// are its global symbols.
std::optional<ObjectSymbols> readRelObject(StringRef Bytes) {
  if (!Bytes.contains(" global symbols"))
    return std::nullopt;
  ObjectSymbols Found;
  ObjectSymbol::Section Area = ObjectSymbol::Other;
  for (StringRef Line : split(Bytes, '\n')) {
    auto [Name, Rest] = Line.substr(2).split(' ');
    // Locals leave the overlay when their function gets a call, so the RAMs are not told apart.
    if (Line.starts_with("A "))
      Area = isOneOf(Name, "CONST")                                ? ObjectSymbol::ReadOnly
             : isOneOf(Name, "XISEG INITIALIZED")                  ? ObjectSymbol::Data
             : isOneOf(Name, "DSEG OSEG ISEG BSEG PSEG XSEG DATA") ? ObjectSymbol::Zeroed
             : isOneOf(Name, "CSEG CODE HOME")                     ? ObjectSymbol::Code
                                                                   : ObjectSymbol::Other;
    // The others are for the debugger, or are the frame pointers that any function may need.
    if (!Line.starts_with("S ") || Name.contains('$') || !Name.consume_front("_") ||
        isOneOf(Name, "bp bpx spx"))
      continue;
    const bool IsDefined = Rest.starts_with("Def");
    Found.Symbols[Name.str()] = {IsDefined ? Area : ObjectSymbol::Undefined, IsDefined};
  }
  return Found;
}

class SdccToolchain : public Toolchain {
  using Goal = CompilerCommand::Goal;

  bool recognises(const PredefinedMacros &Defined) const override { return Defined.has("__SDCC"); }

  std::string version(const PredefinedMacros &Defined) const override {
    return "SDCC " + join(split(Defined.text("__SDCC"), '_'), ".") + " #" +
           Defined.text("__SDCC_REVISION").str();
  }

  void readArguments(ArrayRef<const char *> Given, CompilerCommand &Command) const override {
    std::string Language;
    while (!Given.empty()) {
      if (Given[0][0] != '-') {
        Command.Arguments.push_back({Role::Input, {Given[0]}, "", "", Language});
        Given = Given.drop_front();
        continue;
      }
      const std::optional<Argument> Option = takeSdccOption(Given);
      if (!Option || isOneOf(Option->Name, SdccNoCodeOptions))
        Command.Makes = Goal::NoCode;
      else if (Option->Use == Role::Stage)
        Command.Makes =
            std::max(Command.Makes, Option->Name == "-S" ? Goal::Assembly : Goal::Object);
      else if (Option->Use == Role::Output)
        Command.Output = Option->Value;
      if (Option && Option->Name == "-x")
        Language = Option->Value == "none" ? "" : Option->Value;
      else if (Option)
        Command.Arguments.push_back(*Option);
    }
    splitPreprocessorOptions(Command);
    keepOneSource(Command);
  }

  Words macroQuery(const CompilerCommand &Command, bool IsCxx) const override {
    Words Line = Toolchain::macroQuery(Command, IsCxx);
    Line.push_back("-Wp,-v");
    return Line;
  }

  CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                         bool IsCxx) const override {
    CompilerFacts Facts = Toolchain::describe(Defined, Command, IsCxx);
    addSdccDialect(Defined, Command, Facts);
    return Facts;
  }

  StringRef extension(Product Kind) const override {
    return Kind == Product::Object ? "rel" : Kind == Product::Assembly ? "asm" : "c";
  }

  std::string productOf(const CompilerCommand &Command, const Argument &Source) const override {
    if (namesOutputFile(Command))
      return Command.Makes == Goal::Link ? withExtension(Command.Output, "rel") : Command.Output;
    return Command.Output + withExtension(sys::path::filename(Source.Text[0]),
                                          Command.Makes == Goal::Assembly ? "asm" : "rel");
  }

  std::string programOf(const CompilerCommand &Link) const override {
    return namesOutputFile(Link) ? Link.Output
                                 : withExtension(productOf(Link, *Link.inputs().front()), "ihx");
  }

  Words librariesOf(const CompilerCommand &Link) const override {
    Words Names = Link.values({"-l"}), Folders = Link.values({"-L", "--lib-path"}), Files;
    for (const Argument *Input : Link.inputs())
      if (Input->Text[0].ends_with(".lib"))
        Names.push_back(Input->Text[0]);
    Folders.push_back(".");
    for (const std::string &Name : Names)
      for (const std::string &Folder : Folders) {
        Files.push_back(absolutePath(Name + (Name.ends_with(".lib") ? "" : ".lib"),
                                     absolutePath(Folder, Link.Directory)));
        append(Files, objectsListedIn(Files.back()));
      }
    return Files;
  }

  Words dependencyFlags(const CompilerCommand &Command, StringRef Output) const override {
    Words Flags = Command.words({Role::Dependency});
    if (Command.Makes != Goal::Link || !namesOutputFile(Command))
      return Flags;
    // The rule is then for the program, which the compile of the original does not make.
    for (std::string &Flag : Flags)
      if (Flag == "-MD" || Flag == "-MMD")
        Flag = "-Wp," + Flag + "," + withExtension(Output, "d") + ",-MT," + Command.Output;
    return Flags;
  }

  Words preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const override {
    Words Line = Toolchain::preprocessLine(Unit, Dependencies);
    Line.push_back("-Wp,-dD");
    return Line;
  }

  Words originalLine(const SourceCommand &Unit, const Words &Dependencies,
                     StringRef Output) const override {
    const CompilerCommand &Command = Unit.Command;
    Words Line = Command.Launchers;
    append(Line, originalFlags(Unit));
    append(Line, Command.words({Role::Presentation, Role::SideOutput, Role::Object}));
    append(Line, Command.Makes == Goal::Link ? Words{"-c", "-o", Output.str()}
                                             : Command.words({Role::Stage, Role::Output}));
    append(Line, inputWords(Unit.Source));
    append(Line, Dependencies);
    return Line;
  }

  Words instrumentedLine(const CompilerCommand &Command) const override {
    Words Line = Toolchain::instrumentedLine(Command);
    // It has no -w. These two are about the branches of probes that it finds to be dead.
    append(Line, {"-Wp,-fpreprocessed", "--disable-warning", "110", "--disable-warning", "126"});
    return Line;
  }

  std::optional<ObjectSymbols> readObject(StringRef Bytes) const override {
    return readRelObject(Bytes);
  }
};

} // namespace

const Toolchain &sdccToolchain() {
  static const SdccToolchain Family;
  return Family;
}

} // namespace ct
