// The passes that take one source to instrumented text, for ct-cc and ct-instrument alike.
//
//   preprocess -> check the original -> instrument -> (store, render) -> compile -> verify
#ifndef CT_INSTRUMENTER_DRIVER_UNITSTEPS_H
#define CT_INSTRUMENTER_DRIVER_UNITSTEPS_H

#include "instrumenter/Instrument.h"
#include "instrumenter/driver/Process.h"
#include "instrumenter/driver/Setup.h"

namespace ct {

struct CheckedOriginal {
  Finished Done;
  std::optional<ObjectSymbols> Symbols; ///< If it was compiled in full.
};

class UnitSteps {
public:
  /// The arguments must outlive the result. Fails if the compiler is missing.
  static llvm::Expected<UnitSteps> create(const Setup &With, const CompilerCommand &Command,
                                          const Argument &Source);

  const Setup &setup() const { return With; }
  const SourceCommand &command() const { return Unit; }
  const CompilerFacts &facts() const { return Facts; }
  /// Absolute, as the command names it.
  const std::string &sourcePath() const { return Path; }
  /// The source as the database names it.
  std::string sourceName() const;
  ProjectFiles projectFiles() const;

  /// Output is the text if the status is 0. `Dependencies` are the options for a dependency file.
  llvm::Expected<Finished> preprocess(const Words &Dependencies) const;

  /// Whether the settings choose the source, or any file that has code in `Text`.
  bool wantsInstrumenting(llvm::StringRef Text) const;

  /// Gives the warnings and errors of the original, with the cheapest pass that decides whether
  /// the user's own build would fail.
  llvm::Expected<CheckedOriginal> check(llvm::StringRef Text, Streams Kind) const;

  /// Fails with LeftAlone if the text cannot be read.
  llvm::Expected<InstrumentedUnit> instrument(std::string Text) const;

  /// Puts preprocessed text into a file that is named for the compiler to take it as such.
  llvm::Expected<std::string> writeText(llvm::StringRef Text, ScratchFolder &Scratch) const;
  std::optional<ObjectSymbols> symbolsOf(llvm::StringRef Object) const;

private:
  UnitSteps(const Setup &With, SourceCommand Unit) : With(With), Unit(std::move(Unit)) {}

  const Setup &With;
  SourceCommand Unit;
  const CompilerCommand &Command = Unit.Command;
  std::string Path;
  CompilerFacts Facts;
};

/// Whether the input is standard input, a pipe or a device.
bool isStream(const Argument &Input, llvm::StringRef Directory);

/// The line of a failed pass that says most about why.
std::string firstError(const Finished &Done);

/// The LeftAlone of instrumented text that the compiler refused.
llvm::Error doesNotCompile(const Finished &Done);

} // namespace ct

#endif
