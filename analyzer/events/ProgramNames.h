// Names interrupts after their handlers, and kernel objects after their variables.
#ifndef CT_ANALYZER_EVENTS_PROGRAMNAMES_H
#define CT_ANALYZER_EVENTS_PROGRAMNAMES_H

#include "analyzer/events/WarningLog.h"
#include "analyzer/symbols/ImageHash.h"
#include "analyzer/symbols/Variables.h"
#include "analyzer/symbols/VectorTable.h"
#include <map>

namespace ct {

class ProgramNames {
public:
  /// `Program` is an ELF file, or empty. It stands in for the first module of each run.
  ProgramNames(llvm::StringRef Program, WarningLog &Warnings)
      : Program(Program), Warnings(Warnings) {}

  void beginRun() { OfRun = {Program, ""}; }
  void addModule(llvm::StringRef Path, llvm::StringRef Hash) {
    if (OfRun.first.empty())
      OfRun.first = Path;
    if (!Hash.empty())
      OfRun.second = Hash;
  }

  /// Empty if the file does not tell.
  llvm::StringRef ofInterrupt(uint64_t Number, const Moment &At) {
    const std::vector<std::string> &Handlers = tables(At).Handlers;
    return Number < Handlers.size() ? Handlers[Number] : llvm::StringRef();
  }
  llvm::StringRef ofObject(uint64_t Address, const Moment &At) {
    const VariableNames &Variables = tables(At).Variables;
    const auto Found = Variables.find(Address);
    return Found == Variables.end() ? llvm::StringRef() : Found->second;
  }

private:
  using PathAndHash = std::pair<std::string, std::string>;
  struct Tables {
    std::vector<std::string> Handlers;
    VariableNames Variables;
  };

  const Tables &tables(const Moment &At) {
    const auto &[Path, Hash] = OfRun;
    auto [Known, IsNew] = ByFile.try_emplace(OfRun);
    if (!IsNew || Path.empty())
      return Known->second;
    if (llvm::Error Failure = checkImageHash(Path, Hash))
      Warnings.add(
          "no-symbols", At, toString(std::move(Failure)),
          "interrupts and objects may be shown as numbers; name the file that ran with --elf");
    else
      Known->second = {handlerNames(Path), variableNames(Path)};
    return Known->second;
  }

  std::string Program;
  WarningLog &Warnings;
  PathAndHash OfRun;
  std::map<PathAndHash, Tables> ByFile;
};

} // namespace ct

#endif
