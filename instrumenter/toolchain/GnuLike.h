// What GCC and Clang have in common.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_GNULIKE_H
#define CT_INSTRUMENTER_TOOLCHAIN_GNULIKE_H

#include "instrumenter/toolchain/Toolchain.h"

namespace ct {

class GnuLikeToolchain : public Toolchain {
public:
  Words macroQuery(const CompilerCommand &Command, bool IsCxx) const override;
  CompilerFacts describe(const PredefinedMacros &Defined, const CompilerCommand &Command,
                         bool IsCxx) const override;
  Words textFlags(bool IsCxx) const override;
  Words includeFlags(llvm::StringRef Folder) const override;
  bool writesDependenciesWhilePreprocessing() const override { return true; }
  Words dependencyFlags(const CompilerCommand &Command, llvm::StringRef Output) const override;
  Words preprocessLine(const SourceCommand &Unit, const Words &Dependencies) const override;
  std::optional<Words> quickCheckLine(const SourceCommand &Unit,
                                      llvm::StringRef Text) const override;
  Words fullCheckLine(const SourceCommand &Unit, llvm::StringRef Output) const override;
  Words instrumentedLine(const CompilerCommand &Command) const override;
  Words comparisonLine(const CompilerCommand &Command, bool Optimised) const override;
  std::optional<ObjectSymbols> readObject(llvm::StringRef Bytes) const override {
    return readElfObject(Bytes);
  }

protected:
  /// Preprocessing is not told the output, from which the dependency file takes its target.
  static Words dependencyTarget(const CompilerCommand &Command);
};

} // namespace ct

#endif
