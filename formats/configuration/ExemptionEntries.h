// Reads an entry of `exemptions` or `exemption-markers`, which docs/exemptions.md defines.
#ifndef CT_FORMATS_CONFIGURATION_EXEMPTIONENTRIES_H
#define CT_FORMATS_CONFIGURATION_EXEMPTIONENTRIES_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/support/Yaml.h"

namespace ct {

/// `Path` is that of the project file, and `Folder` what its patterns start from.
ExemptionRule readExemption(const YAML::Node &Node, llvm::StringRef Path, llvm::StringRef Folder);

void readExemptionMarker(const YAML::Node &Node, std::vector<ExemptionMarker> &Markers);

} // namespace ct

#endif
