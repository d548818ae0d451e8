#include "instrumenter/toolchain/GnuLike.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ct {
namespace {

class GccToolchain : public GnuLikeToolchain {
  bool recognises(const PredefinedMacros &Defined) const override {
    return Defined.has("__GNUC__");
  }

  std::string version(const PredefinedMacros &Defined) const override {
    // Others define __GNUC__ too, and put their own name first.
    const std::string Text = Toolchain::version(Defined);
    return !Text.empty() && llvm::isDigit(Text[0]) ? "GCC " + Text : Text;
  }

  void readArguments(ArrayRef<const char *> Given, CompilerCommand &Command) const override {
    auto Own = [](ArrayRef<const char *> Rest) -> size_t {
      return isOneOf(Rest[0], "-aux-info -dumpbase --dumpbase -dumpbase-ext --dumpbase-ext "
                              "--dumpdir --dump -wrapper -imultiarch --embed-directory --entry "
                              "--for-assembler -h -R")
                 ? 2
                 : 0;
    };
    readGnuOptions(Given, Own, Command);
    splitPreprocessorOptions(Command);
  }

  CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                         bool IsCxx) const override {
    CompilerFacts Facts = GnuLikeToolchain::describe(Defined, Command, IsCxx);
    Facts.Can.Retain = Facts.Hosted; // Its bare-metal builds ignore the attribute.
    Facts.Can.KeepValuesOverAssembly = Facts.Can.TellFolding = true;
    Facts.Can.EvaluateInline = IsCxx && Defined.has("__cpp_implicit_constexpr");
    return Facts;
  }

  // It copies the file's name into the assembly around an asm statement, with no escapes.
  void limitAbilities(StringRef Text, Abilities &Can) const override {
    for (StringRef Line : split(Text, '\n'))
      if (Line.starts_with("# ") && (Line.contains("\\\"") || Line.contains("\\n")))
        Can.InlineAssembly = false;
  }
};

} // namespace

const Toolchain &gccToolchain() {
  static const GccToolchain Family;
  return Family;
}

} // namespace ct
