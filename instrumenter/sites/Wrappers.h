// Matches functions to map entries, and works out how each wrapper is declared.
#ifndef CT_INSTRUMENTER_SITES_WRAPPERS_H
#define CT_INSTRUMENTER_SITES_WRAPPERS_H

#include "instrumenter/sites/SiteContext.h"

namespace ct {

/// The maps' prototypes under names of our own, for Clang to read after the unit's text.
std::string prototypesToParse(const WrapMap &Map, bool IsCxx);

/// The entry that maps this very function, and not another of its name.
const WrapEntry *entryFor(const clang::FunctionDecl &F, const WrapMap &Map);

/// Whether `F` is a mapped function or a wrapper, whose own calls stay as they are.
bool isAllocatorOrWrapper(const clang::FunctionDecl &F, const WrapMap &Map);

struct WrapperUse {
  Signature Allocator; ///< Empty but for its result if the allocator has no prototype.
  /// Nothing if the unit has declared the wrapper early enough.
  std::optional<change::DeclareWrapper> Declaration;
  bool ResultDiffers = false;
};

/// Fails if the wrapper does not fit `Allocator`. `Call` is its first use, at `Offset`, or null
/// if that takes its address. The wrapper must be known from `Top` on.
llvm::Expected<WrapperUse> fitWrapper(const WrapEntry &Entry, const clang::FunctionDecl &Allocator,
                                      const clang::CallExpr *Call, unsigned Offset, unsigned Top,
                                      SiteContext &Unit);

} // namespace ct

#endif
