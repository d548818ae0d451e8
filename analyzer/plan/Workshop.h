// Repeats a program's compiles and its link in a temporary folder, with other options for ct-cc.
#ifndef CT_ANALYZER_PLAN_WORKSHOP_H
#define CT_ANALYZER_PLAN_WORKSHOP_H

#include "analyzer/plan/LinkedImage.h"
#include "analyzer/plan/Relink.h"
#include "formats/database/DatabaseCopy.h"
#include "formats/database/PartPlan.h"
#include <atomic>

namespace ct {

/// Whether a plan gives this option of ct-cc itself, so that the kept one no longer counts.
bool isSetByPlans(llvm::StringRef Option);

class Workshop {
public:
  explicit Workshop(Relink Program) : Program(std::move(Program)) {}
  Workshop(const Workshop &) = delete;
  ~Workshop();

  /// Comes before all else. The paths are absolute.
  llvm::Error open(llvm::StringRef UsersDatabase, llvm::StringRef Root);

  const Relink &program() const { return Program; }

  /// The options that probe the first part of `Plan`.
  llvm::Expected<std::vector<std::string>> optionsFor(const PartPlan &Plan) const;

  /// Compiles these of the program's compiles side by side, and returns their objects. With no
  /// `Options`, the compiler runs without ct-cc.
  llvm::Expected<std::vector<std::string>> compile(llvm::ArrayRef<size_t> Units,
                                                   llvm::ArrayRef<std::string> Options);

  /// What the last compile of this unit through ct-cc has recorded.
  llvm::Expected<std::optional<UnitRecord>> recordOf(size_t Unit) const;

  llvm::Expected<LinkedImage> link(llvm::ArrayRef<std::string> Objects);

private:
  struct Outcome {
    bool Succeeded = false;
    std::string Messages;
  };
  Outcome run(const KeptCommand &Kept, llvm::ArrayRef<std::string> Line);
  std::vector<std::string> launcher(const KeptCommand &Kept) const;
  std::string outputOf(size_t Unit) const;
  std::string newPath(llvm::StringRef Name);
  llvm::Expected<std::string> compileOne(size_t Unit, llvm::ArrayRef<std::string> Options);

  Relink Program;
  std::string Folder, Wrapper;
  DatabaseCopy Database;
  std::atomic<unsigned> Paths = 0;
};

} // namespace ct

#endif
