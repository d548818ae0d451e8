#include "instrumenter/probes/Parts.h"
#include "llvm/Support/xxhash.h"

namespace ct {

bool isInPart(const Function &F, const UnitRecord &Unit, const UnitRequest &Request) {
  return Request.Parts == 1 ||
         llvm::xxh3_64bits(Unit.Files[F.At.File].Path + ":" + F.LinkageName) % Request.Parts ==
             Request.Part - 1;
}

} // namespace ct
