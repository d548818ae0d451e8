// Names interrupts after their handlers in the program's vector table.
#ifndef CT_ANALYZER_EVENTS_INTERRUPTNAMES_H
#define CT_ANALYZER_EVENTS_INTERRUPTNAMES_H

#include "analyzer/symbols/VectorTable.h"
#include <map>

namespace ct {

class InterruptNames {
public:
  /// `Program` is an ELF file, or empty. It stands in for the first module of each run.
  explicit InterruptNames(llvm::StringRef Program) : Program(Program) {}

  void beginRun() { OfRun = Program; }
  void addModule(llvm::StringRef Path) {
    if (OfRun.empty())
      OfRun = Path;
  }

  /// Empty if the table does not tell.
  llvm::StringRef nameOf(uint64_t Number) {
    if (OfRun.empty())
      return "";
    auto [Table, IsNew] = Tables.try_emplace(OfRun);
    if (IsNew)
      Table->second = handlerNames(OfRun);
    return Number < Table->second.size() ? Table->second[Number] : llvm::StringRef();
  }

private:
  std::string Program, OfRun;
  std::map<std::string, std::vector<std::string>> Tables;
};

} // namespace ct

#endif
