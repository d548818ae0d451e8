#include "formats/database/PartPlan.h"
#include "formats/database/Archive.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, PartPlan &Plan) { IO(Plan.Keys); }

uint64_t partKey(const Function &F, const UnitRecord &Unit) {
  return xxh3_64bits(Unit.Files[F.At.File].Path + ":" + F.LinkageName);
}

std::optional<unsigned> PartPlan::partOf(uint64_t Key) const {
  for (const auto &[Index, Part] : enumerate(Keys))
    if (std::binary_search(Part.begin(), Part.end(), Key))
      return Index + 1;
  return std::nullopt;
}

Expected<PartPlan> readPartPlan(StringRef Path) {
  if (auto Plan = expectedToOptional(Archive::load<PartPlan>(Path)))
    return std::move(*Plan);
  return errorIn(Path, "there is no plan of parts here; `ct-report plan` makes one");
}

Expected<std::string> storePartPlan(const PartPlan &Plan, StringRef Database) {
  const std::string Bytes = Archive::encode(Plan);
  std::string Path = joinPath(Database, "plans/" + hexName(xxh3_64bits(Bytes)));
  if (Error Failure = writeFile(Path, Bytes))
    return Failure;
  return Path;
}

} // namespace ct
