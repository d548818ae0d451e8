// What ct-instrument remembers of each output, so that it redoes only what has changed.
#ifndef CT_INSTRUMENTER_DRIVER_TREESTATE_H
#define CT_INSTRUMENTER_DRIVER_TREESTATE_H

#include "instrumenter/driver/HeaderSearch.h"
#include "instrumenter/driver/Setup.h"
#include "instrumenter/driver/TreeJobs.h"

namespace ct {

struct OutputState {
  std::string Source, Output; ///< Absolute.
  std::string Name;           ///< Of the source in the database.
  HeaderSearch Inputs;
  uint64_t InputsHash = 0;
  std::string OutputIdentity;
  bool HasRecord = false; ///< False for a source of the runtime.
  uint64_t Stamp = 0;
  uint32_t FirstTag = 0;
  std::string Descriptor; ///< If the unit needs a place in the table.
  std::vector<Diagnostic> Warnings;
  Words WrappersUsed;
};

/// Its const members are safe to call from several threads.
class TreeState {
public:
  TreeState(const Setup &With, llvm::StringRef OutputFolder);

  /// Of the settings, the command, the compiler, the files that were read, and which of those
  /// that were looked for exist.
  uint64_t hashInputs(const TreeJob &Job, const HeaderSearch &Inputs) const;
  /// The job's state, if its output and its record are what instrumenting again would give.
  std::optional<OutputState> findCurrent(const TreeJob &Job) const;

  llvm::Error save(const OutputState &State);
  void forget(llvm::StringRef Output);
  /// The states of earlier runs, but for the outputs of `Jobs`.
  std::vector<OutputState> allBut(llvm::ArrayRef<TreeJob> Jobs) const;

private:
  std::string pathFor(llvm::StringRef Output) const;
  uint64_t hashFile(llvm::StringRef Path) const;
  bool exists(llvm::StringRef Path) const;

  const Setup &With;
  std::string Folder;
  mutable std::mutex Guard;
  mutable llvm::StringMap<uint64_t> FileHashes;
  mutable llvm::StringMap<bool> Present;
};

} // namespace ct

#endif
