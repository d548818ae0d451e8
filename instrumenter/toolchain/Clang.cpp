#include "instrumenter/toolchain/GnuLike.h"
#include "instrumenter/toolchain/GnuOptions.h"

using namespace llvm;

namespace ct {
namespace {

class ClangToolchain : public GnuLikeToolchain {
  bool recognises(const PredefinedMacros &Defined) const override {
    return Defined.has("__clang__");
  }

  void readArguments(ArrayRef<const char *> Given, CompilerCommand &Command) const override {
    // CMake names its precompiled header as -Xclang -include-pch -Xclang FILE, and the header
    // itself in the same way.
    auto Own = [](ArrayRef<const char *> Rest) -> size_t {
      return Rest.size() >= 4 && StringRef(Rest[0]) == "-Xclang" && isOneOf(Rest[1], "-include*")
                 ? 4
                 : 0;
    };
    readGnuOptions(Given, Own, Command);
    for (Argument &A : Command.Arguments)
      if (A.Name == "-Xclang" && A.Text.size() == 4)
        A.Use = A.Text[1] == "-include-pch" ? Role::Presentation : Role::Preprocessor;
  }

  CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                         bool IsCxx) const override {
    CompilerFacts Facts = GnuLikeToolchain::describe(Defined, Command, IsCxx);
    Facts.Can.Retain = Facts.Can.EvaluateBothArms = Facts.Can.SpeakClangsDialect = true;
    return Facts;
  }

  Words leftoverFlags() const override { return {"-Qunused-arguments"}; }

  Words dependencyFlags(const CompilerCommand &Command, StringRef Output) const override {
    if (!Command.hasPrefix("-Wp,-M"))
      return GnuLikeToolchain::dependencyFlags(Command, Output);
    // Its driver takes this for its own -MD and -MF.
    Words Flags = Command.words({Role::Dependency});
    append(Flags, dependencyTarget(Command));
    return Flags;
  }

  Words fullCheckLine(const SourceCommand &Unit, StringRef Output) const override {
    Words Line = GnuLikeToolchain::fullCheckLine(Unit, Output);
    // It warns of options that a command has no use for, which is right only if ours is its twin.
    append(Line, Unit.Command.Makes == CompilerCommand::Goal::Link
                     ? leftoverFlags()
                     : Unit.Command.words({Role::Link}));
    return Line;
  }

  Words instrumentedLine(const CompilerCommand &Command) const override {
    Words Line = GnuLikeToolchain::instrumentedLine(Command);
    // -w spares the warnings that are errors by default. It also expands its predefined macros in
    // preprocessed text, where `linux` may be a variable.
    append(Line, {"-Wno-everything", "-Xclang", "-undef"});
    // For preprocessed text, the driver holds back what .incbin and __builtin_FILE() go by.
    for (const Argument &A : Command.Arguments) {
      if (isOneOf(A.Name, "-I -iquote -isystem"))
        append(Line, {"-Xclang", A.Name + A.Value});
      else if (isOneOf(A.Name, "-ffile-prefix-map=* -fmacro-prefix-map=*"))
        append(Line, {"-Xclang", "-fmacro-prefix-map=" + A.Value});
    }
    return Line;
  }
};

} // namespace

const Toolchain &clangToolchain() {
  static const ClangToolchain Family;
  return Family;
}

} // namespace ct
