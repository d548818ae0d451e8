#include "instrumenter/probes/Parts.h"

namespace ct {

bool isInPart(const Function &F, const UnitRecord &Unit, const UnitRequest &Request) {
  if (Request.Parts == 1)
    return true;
  const uint64_t Key = partKey(F, Unit);
  const std::optional<unsigned> Planned =
      Request.Planned ? Request.Planned->partOf(Key) : std::nullopt;
  return Planned.value_or(Key % Request.Parts + 1) == Request.Part;
}

} // namespace ct
