#include "instrumenter/toolchain/GnuLike.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {

Words GnuLikeToolchain::macroQuery(const CompilerCommand &Command, bool IsCxx) const {
  Words Line = Toolchain::macroQuery(Command, IsCxx);
  Line.push_back("-v");
  return Line;
}

CompilerFacts GnuLikeToolchain::describe(const PredefinedMacros &Defined,
                                         const CompilerCommand &Command, bool IsCxx) const {
  CompilerFacts Facts = Toolchain::describe(Defined, Command, IsCxx);
  Facts.Can = {.Sections = true,
               .WritableSections = true,
               .Attributes = true,
               .Cleanups = true,
               .StatementExpressions = true,
               .InlineAssembly = true,
               .Atomics = true,
               .MixDeclarations = true};
  Facts.Can.DefineInAssembly = !Facts.Hosted && Defined.has("__ELF__") && !Defined.has("__PIC__") &&
                               Defined.number("__SIZEOF_POINTER__") >= 4;
  Facts.DropsFunctions =
      Command.last({"-ffunction-sections", "-fno-function-sections"}) == "-ffunction-sections" ||
      Command.last({"-flto", "-fno-lto"}).starts_with("-flto");
  Facts.Optimises = Command.hasPrefix("-O") && Command.last({"-O"}) != "-O0";
  Facts.ChecksRaces = any_of(Command.Arguments, [](const Argument &A) {
    return A.Name.starts_with("-fsanitize=") && is_contained(split(A.Value, ','), "thread");
  });
  return Facts;
}

Words GnuLikeToolchain::textFlags(bool IsCxx) const {
  return {"-x", IsCxx ? "c++-cpp-output" : "cpp-output"};
}

Words GnuLikeToolchain::includeFlags(StringRef Folder) const {
  return {"-idirafter", Folder.str()};
}

Words GnuLikeToolchain::dependencyTarget(const CompilerCommand &Command) {
  if (Command.Output.empty() || Command.has("-MT") || Command.has("-MQ"))
    return {};
  return {"-MQ", Command.Output};
}

Words GnuLikeToolchain::dependencyFlags(const CompilerCommand &Command, StringRef Output) const {
  Words Flags = Toolchain::dependencyFlags(Command, Output);
  if (Command.has("-MD") || Command.has("-MMD"))
    append(Flags, dependencyTarget(Command));
  return Flags;
}

Words GnuLikeToolchain::preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const {
  Words Line = Toolchain::preprocessLine(Unit, Dependencies);
  // With the definitions in the text, SourceMap can tell what each macro's use became. Warnings
  // are left to the check: one that needs the parser's view, as of unused macros, is false here.
  append(Line, {"-dD", "-w"});
  return Line;
}

std::optional<Words> GnuLikeToolchain::quickCheckLine(const SourceCommand &Unit,
                                                      StringRef Text) const {
  // Builds commonly make errors of these alone, and the parser finds them.
  auto CanFailLater = [](const Argument &A) {
    StringRef Flag = A.Name;
    return Flag == "-Werror" ||
           (Flag.consume_front("-Werror=") &&
            !isOneOf(Flag, "format-security implicit-function-declaration implicit-int "
                           "incompatible-pointer-types int-conversion vla date-time"));
  };
  if (!Unit.Command.has("-w") &&
      (any_of(Unit.Command.Arguments, CanFailLater) || Text.contains(" diagnostic error")))
    return std::nullopt;
  Words Line = originalFlags(Unit);
  Line.push_back("-fsyntax-only");
  append(Line, leftoverFlags());
  append(Line, inputWords(Unit.Source));
  return Line;
}

Words GnuLikeToolchain::fullCheckLine(const SourceCommand &Unit, StringRef Output) const {
  Words Line = Toolchain::fullCheckLine(Unit, Output);
  Line.push_back("-g0");
  return Line;
}

Words GnuLikeToolchain::instrumentedLine(const CompilerCommand &Command) const {
  Words Line = Toolchain::instrumentedLine(Command);
  Line.push_back("-w");
  // The assembler looks there for .include and .incbin.
  for (const std::string &Folder : Command.values({"-I"}))
    Line.push_back("-I" + Folder);
  return Line;
}

Words GnuLikeToolchain::comparisonLine(const CompilerCommand &Command, bool Optimised) const {
  Words Line = Toolchain::comparisonLine(Command, Optimised);
  append(Line, {"-g0", "-fno-lto"});
  if (!Optimised)
    Line.push_back("-O0");
  return Line;
}

} // namespace ct
