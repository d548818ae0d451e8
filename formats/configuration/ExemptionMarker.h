// An entry of `exemption-markers` in ct.yaml, which docs/exemptions.md defines.
#ifndef CT_FORMATS_CONFIGURATION_EXEMPTIONMARKER_H
#define CT_FORMATS_CONFIGURATION_EXEMPTIONMARKER_H

#include <string>

namespace ct {

struct ExemptionMarker {
  std::string Text;
  std::string Closer; ///< Of the region that it begins; empty if it is for one line.
  bool OnlyDecisions = false;
};

} // namespace ct

#endif
