// Keeps builds of the runtime from one link to the next.
#ifndef CT_INSTRUMENTER_DRIVER_RUNTIMECACHE_H
#define CT_INSTRUMENTER_DRIVER_RUNTIMECACHE_H

#include "instrumenter/driver/Compilers.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ct {

class RuntimeCache {
public:
  /// `Settings` is all that the build depends on, beside the compiler and the files that we ship.
  static llvm::Expected<RuntimeCache> open(Compilers &Asked, const CompilerCommand &Command,
                                           llvm::StringRef Settings);

  /// The path of the file `Name`. `Build` writes it first, unless it is there and intact.
  llvm::Expected<std::string> get(llvm::StringRef Name,
                                  llvm::function_ref<llvm::Error(llvm::StringRef)> Build) const;

private:
  std::string Folder;
};

/// Makes `Path` of the objects: an archive or, if it ends in ".o", the one object itself.
llvm::Error writeLibrary(llvm::StringRef Path, const Words &Objects);

} // namespace ct

#endif
