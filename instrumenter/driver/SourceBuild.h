// ct-cc's work on one source: an object with probes, or else one without and a record of why.
#ifndef CT_INSTRUMENTER_DRIVER_SOURCEBUILD_H
#define CT_INSTRUMENTER_DRIVER_SOURCEBUILD_H

#include "instrumenter/driver/UnitSteps.h"

namespace ct {

class SourceBuild {
public:
  /// `Output` is what the user's command makes of the source, and `Object` is where it goes now.
  /// They differ if the command links too.
  SourceBuild(Setup &With, const UnitSteps &Steps, std::string Output, std::string Object);

  /// Returns the compiler's exit status. Leaves no object unless that is 0.
  llvm::Expected<int> run();
  /// For a source that the compiler has already built without us.
  llvm::Error recordUnprobed(llvm::StringRef Reason);

  Words WrappersUsed;
  uint64_t Stamp = 0; ///< Zero if the object has no probes.

private:
  llvm::Expected<int> build();
  llvm::Expected<CheckedOriginal> checkOriginal();
  llvm::Error compileInstrumented(std::optional<ObjectSymbols> Original);
  llvm::Expected<int> compileOriginal(llvm::StringRef Reason, Streams Kind);

  Setup &With;
  const UnitSteps &Steps;
  const CompilerCommand &Command;
  const std::string Output, Object;
  const Words Dependencies;
  std::string Preprocessed;
  bool IsWhole = false; ///< The preprocessor came to its end.
  std::vector<Diagnostic> Warnings;
  ScratchFolder Scratch;
};

} // namespace ct

#endif
