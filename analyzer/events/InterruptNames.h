// Names interrupts after their handlers in the program's vector table.
#ifndef CT_ANALYZER_EVENTS_INTERRUPTNAMES_H
#define CT_ANALYZER_EVENTS_INTERRUPTNAMES_H

#include "analyzer/events/WarningLog.h"
#include "analyzer/symbols/ImageHash.h"
#include "analyzer/symbols/VectorTable.h"
#include <map>

namespace ct {

class InterruptNames {
public:
  /// `Program` is an ELF file, or empty. It stands in for the first module of each run.
  InterruptNames(llvm::StringRef Program, WarningLog &Warnings)
      : Program(Program), Warnings(Warnings) {}

  void beginRun() { OfRun = {Program, ""}; }
  void addModule(llvm::StringRef Path, llvm::StringRef Hash) {
    if (OfRun.first.empty())
      OfRun.first = Path;
    if (!Hash.empty())
      OfRun.second = Hash;
  }

  /// Empty if the table does not tell.
  llvm::StringRef nameOf(uint64_t Number, const Moment &At) {
    const auto &[Path, Hash] = OfRun;
    if (Path.empty())
      return "";
    auto [Table, IsNew] = Tables.try_emplace(OfRun);
    if (IsNew) {
      if (llvm::Error Failure = checkImageHash(Path, Hash))
        Warnings.add("no-symbols", At, toString(std::move(Failure)),
                     "interrupts are shown as numbers; name the file that ran with --elf");
      else
        Table->second = handlerNames(Path);
    }
    return Number < Table->second.size() ? Table->second[Number] : llvm::StringRef();
  }

private:
  using PathAndHash = std::pair<std::string, std::string>;

  std::string Program;
  WarningLog &Warnings;
  PathAndHash OfRun;
  std::map<PathAndHash, std::vector<std::string>> Tables;
};

} // namespace ct

#endif
