#include "instrumenter/toolchain/GnuOptions.h"
#include "instrumenter/toolchain/Toolchain.h"

using namespace llvm;

namespace ct {
namespace {

class TinyCToolchain : public Toolchain {
  bool recognises(const PredefinedMacros &Defined) const override {
    return Defined.has("__TINYC__");
  }

  std::string version(const PredefinedMacros &Defined) const override {
    const unsigned Number = Defined.number("__TINYC__");
    return "TinyCC " + utostr(Number / 10000) + "." + utostr(Number / 100 % 100) + "." +
           utostr(Number % 100);
  }

  void readArguments(ArrayRef<const char *> Given, CompilerCommand &Command) const override {
    auto Own = [](ArrayRef<const char *> Rest) -> size_t {
      return isOneOf(Rest[0], "-soname") ? 2 : isOneOf(Rest[0], "-b* -run -ar") ? 1 : 0;
    };
    readGnuOptions(Given, Own, Command);
    if (Command.has("-run") || Command.has("-ar"))
      Command.Makes = CompilerCommand::Goal::NoCode;
  }

  CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                         bool IsCxx) const override {
    CompilerFacts Facts = Toolchain::describe(Defined, Command, IsCxx);
    Facts.Can.Sections = true;
    return Facts;
  }

  Words preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const override {
    Words Line = Toolchain::preprocessLine(Unit, Dependencies);
    append(Line, {"-dD", "-w"});
    return Line;
  }

  Words instrumentedLine(const CompilerCommand &Command) const override {
    Words Line = Toolchain::instrumentedLine(Command);
    // It expands its predefined macros in preprocessed text, where `linux` may be a variable.
    append(Line, {"-w", "-Ulinux", "-Uunix"});
    return Line;
  }

  std::optional<ObjectSymbols> readObject(StringRef Bytes) const override {
    return readElfObject(Bytes);
  }
};

} // namespace

const Toolchain &tinyCToolchain() {
  static const TinyCToolchain Family;
  return Family;
}

} // namespace ct
