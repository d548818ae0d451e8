// Keeps each distinct backtrace once, with names for its addresses.
#ifndef CT_ANALYZER_EVENTS_BACKTRACETABLE_H
#define CT_ANALYZER_EVENTS_BACKTRACETABLE_H

#include "analyzer/events/WarningLog.h"
#include <map>

namespace ct {

class BacktraceTable {
public:
  /// `Program` is an ELF file, or empty. In a hosted run it stands in for the first module.
  /// Paths under `Root` are shown relative to it.
  BacktraceTable(std::vector<CallChain> &Backtraces, WarningLog &Warnings, llvm::StringRef Program,
                 llvm::StringRef Root)
      : Backtraces(Backtraces), Warnings(Warnings), Program(Program), Root(Root) {}

  void beginRun();
  /// Only firmware comes with the `Hash` of its image.
  void addModule(llvm::StringRef Path, uint64_t LoadBias, llvm::StringRef Hash);
  BacktraceId intern(llvm::ArrayRef<uint64_t> Addresses, bool IsFault, const Moment &At);
  /// Says why a fault has no backtrace, or only its pc. `Form` is one of CT_FAULT_...
  void noteUnreadStack(uint32_t Form, uint64_t StackPointer, const Moment &At);

private:
  struct NamedModule {
    std::string Path;
    uint64_t LoadBias = 0;
    std::string Hash;
  };

  void loadModules(const Moment &At);

  std::vector<CallChain> &Backtraces;
  WarningLog &Warnings;
  std::string Program, Root;
  std::vector<NamedModule> Modules;
  size_t Loaded = 0; ///< Modules are opened when a backtrace needs them.
  bool IsFirmware = false;
  Symbolizer Names;
  std::map<std::pair<bool, std::vector<uint64_t>>, BacktraceId> Known;
};

} // namespace ct

#endif
