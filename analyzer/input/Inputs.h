// What a view reads: the site databases and the captures that the command line names.
#ifndef CT_ANALYZER_INPUT_INPUTS_H
#define CT_ANALYZER_INPUT_INPUTS_H

#include "analyzer/gaps/Gap.h"
#include "analyzer/input/CaptureLedger.h"
#include "analyzer/input/Project.h"
#include "formats/capture/CaptureSink.h"
#include "llvm/ADT/Twine.h"

namespace ct {

enum class DatabaseUse {
  Required,
  Enough,  ///< It is required, and captures are not.
  Optional ///< If --db is not given and its default is not there, the project has no units.
};

struct InputOptions {
  std::vector<std::string> Captures;
  std::vector<std::string> Databases; ///< If there is none, the nearest is taken.
  std::string Program;                ///< The ELF file, or nothing.
  std::optional<uint64_t> Base;       ///< The address of a raw RAM dump's first byte.
  /// Admits the captures of builds that were replaced, whose records are read as they are met.
  /// CoverageCollector keeps such runs apart, in CollectedTallies::Earlier. Give its result to
  /// analyseWithCarryOver() for today's lines, or through asTheyWereBuilt() to analyseCoverage()
  /// to score the runs against their own records.
  bool EarlierBuilds = false;
  ReportRequest Report;
};

class Inputs {
public:
  static llvm::Expected<Inputs> open(InputOptions Options, DatabaseUse Use);

  const InputOptions &options() const { return Options; }
  const Project &project() const { return Sites; }
  /// Of those that have been read.
  const CaptureLedger &captures() const { return Ledger; }

  /// Reads each capture once, whatever its kind, and gives it to every sink.
  ///
  /// If there is a database, each stamp that a sink gets is one that Project::findUnit knows, and
  /// counters have their unit's size: anything else is an error. A tag listing's run announces the
  /// current units, as if it had stamps. Warnings go through noteDamage() and then to the sinks.
  llvm::Error read(llvm::ArrayRef<CaptureSink *> Sinks);
  /// In place of read(), where the provenance is to name captures that another program reads.
  /// They may hold units of other builds.
  llvm::Error noteCaptures();

  /// Like Project::findUnit, but looks in the history too if earlier builds are admitted.
  const UnitRecord *findUnit(uint64_t Stamp);
  /// Of the sinks that read() is given, only this one gets a capture that holds an earlier build.
  /// The lines of its events would be wrong, so they are left out, and that is a gap.
  void giveEarlierBuildsOnlyTo(CaptureSink &Sink) { ForEarlierBuilds = &Sink; }

  /// Prints "ct-report: warning: ..." on standard error, and keeps it for the report.
  void warn(const llvm::Twine &Message);
  llvm::ArrayRef<std::string> warnings() const { return Warnings; }
  /// The same for a part of a capture that is damaged or missing.
  void noteDamage(const llvm::Twine &Message);
  /// The view shows nothing but events, so their absence is a gap whatever was instrumented.
  void expectEvents() { ExpectsEvents = true; }
  void noteRun(llvm::StringRef Path, const RunInfo &Info);
  llvm::ArrayRef<Gap> gaps() const { return Damage; }

private:
  void reportUnwatchedBus();
  llvm::Error reportEmptyCaptures(llvm::ArrayRef<std::string> Paths);

  InputOptions Options;
  DatabaseUse Use = DatabaseUse::Required;
  Project Sites;
  CaptureLedger Ledger;
  std::vector<std::string> Warnings;
  std::vector<Gap> Damage;
  CaptureSink *ForEarlierBuilds = nullptr;
  std::set<uint64_t> Sought; ///< In the history.
  std::string SendsToBus;    ///< The first capture that does.
  bool HasListing = false, ExpectsEvents = false;
};

} // namespace ct

#endif
