// The passes that take one source to instrumented text, for ct-cc and ct-instrument alike.
//
//   preprocess -> check the original -> instrument -> (store, render) -> compile
#ifndef CT_INSTRUMENTER_DRIVER_UNITSTEPS_H
#define CT_INSTRUMENTER_DRIVER_UNITSTEPS_H

#include "instrumenter/driver/CompilerCommand.h"
#include "instrumenter/driver/Setup.h"

namespace ct {

class UnitSteps {
public:
  /// The arguments must outlive the result. Fails if the compiler is missing.
  static llvm::Expected<UnitSteps> create(const Setup &With, const CompilerCommand &Command,
                                          const Argument &Source);

  const CompilerFacts &facts() const { return Facts; }
  const std::string &sourcePath() const { return Path; }
  /// The source as the database names it.
  std::string sourceName() const;

  /// Compiles the original as the user's command would, into `Output`.
  Words originalCommand(const Words &Dependencies, llvm::StringRef Output) const;

  /// Output is the text if the status is 0. `Dependencies` are the options for a dependency file.
  llvm::Expected<Finished> preprocess(const Words &Dependencies) const;

  /// Whether `Text` has code of any file that the settings choose.
  bool wantsInstrumenting(llvm::StringRef Text) const;

  /// Gives the warnings and errors of the original, with the cheapest pass that decides whether
  /// the user's own build would fail.
  llvm::Expected<Finished> check(llvm::StringRef Text, Streams Kind) const;

  /// The warnings of the result are ready to print.
  llvm::Expected<InstrumentedUnit> instrument(std::string Text) const;

  /// Compiles instrumented text: the user's command less what is for the preprocessor, with
  /// warnings off. It lacks the input and the output.
  Words instrumentedCommand() const;

private:
  UnitSteps(const Setup &With, const CompilerCommand &Command, const Argument &Source)
      : With(With), Command(Command), Source(Source) {}
  Words originalFlags() const;
  bool needsOptimiser(llvm::StringRef Text) const;

  const Setup &With;
  const CompilerCommand &Command;
  const Argument &Source;
  std::string Path;
  CompilerFacts Facts;
};

/// Makes ct.h and ct_rtos.h findable, after the user's own headers.
Words runtimeIncludeFlags(const CompilerFacts &Facts);

/// The files that the line markers of `Text` name, as absolute paths, and whether each is a system
/// header.
std::map<std::string, bool> filesOf(llvm::StringRef Text, llvm::StringRef Directory);

} // namespace ct

#endif
