// Compares the object of an instrumented unit with that of the original.
#ifndef CT_INSTRUMENTER_VERIFY_DIFFERENCES_H
#define CT_INSTRUMENTER_VERIFY_DIFFERENCES_H

#include "instrumenter/toolchain/ObjectSymbols.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace ct {

struct Difference {
  enum Sort : uint8_t {
    Definition, ///< A symbol that other objects see has come or gone.
    Place,      ///< It is in another kind of section.
    StartUp,
    Need ///< A new undefined symbol.
  };
  Sort What;
  std::string Symbol; ///< Empty for start-up code as such.
  std::string Text;   ///< Names the symbol.
  /// Whether it is worth a warning even if the optimiser alone is behind it.
  bool AlwaysMatters = true;
};

/// Which text of the unit holds a name.
enum class Mention { None, Project, SystemHeader };

struct Expectations {
  bool foldsCalls() const { return Optimised || IsCxx; }
  bool Optimised = false;
  std::vector<std::string> Wrappers; ///< Names that are ours beside those with ct_.
  llvm::function_ref<Mention(llvm::StringRef Word)> MentionOf;
  bool IsCxx = false;
};

std::vector<Difference> findDifferences(const ObjectSymbols &Original,
                                        const ObjectSymbols &Instrumented,
                                        const Expectations &Known);

} // namespace ct

#endif
