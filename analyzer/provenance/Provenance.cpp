#include "analyzer/provenance/Provenance.h"
#include "analyzer/input/Inputs.h"

namespace ct {

Provenance provenanceOf(Inputs &In) {
  Provenance Result{CT_VERSION};
  for (const std::string &Path : In.options().Captures)
    Result.Captures.push_back({Path});
  for (const UnitRecord *Unit : In.project().units())
    Result.Units.push_back({{Unit->Source}});
  return Result;
}

} // namespace ct
