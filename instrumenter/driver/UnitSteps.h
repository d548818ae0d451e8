// The passes that take one source to instrumented text, for ct-cc and ct-instrument alike.
//
//   preprocess -> check the original -> instrument -> (store, render) -> compile
#ifndef CT_INSTRUMENTER_DRIVER_UNITSTEPS_H
#define CT_INSTRUMENTER_DRIVER_UNITSTEPS_H

#include "instrumenter/Instrument.h"
#include "instrumenter/driver/Process.h"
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

  const SourceCommand &command() const { return Unit; }

  /// Output is the text if the status is 0. `Dependencies` are the options for a dependency file.
  llvm::Expected<Finished> preprocess(const Words &Dependencies) const;

  /// Whether `Text` has code of any file that the settings choose.
  bool wantsInstrumenting(llvm::StringRef Text) const;

  /// Gives the warnings and errors of the original, with the cheapest pass that decides whether
  /// the user's own build would fail.
  llvm::Expected<Finished> check(llvm::StringRef Text, Streams Kind) const;

  llvm::Expected<InstrumentedUnit> instrument(std::string Text) const;

private:
  UnitSteps(const Setup &With, SourceCommand Unit) : With(With), Unit(std::move(Unit)) {}

  const Setup &With;
  SourceCommand Unit;
  const CompilerCommand &Command = Unit.Command;
  std::string Path;
  CompilerFacts Facts;
};

/// The files that the line markers of `Text` name, as absolute paths, and whether each is a system
/// header.
std::map<std::string, bool> filesOf(llvm::StringRef Text, llvm::StringRef Directory);

} // namespace ct

#endif
