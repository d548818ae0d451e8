// The kinds of value that several keys of ct.yaml take. Each fails with failAt.
#ifndef CT_FORMATS_CONFIGURATION_PROJECTVALUES_H
#define CT_FORMATS_CONFIGURATION_PROJECTVALUES_H

#include "formats/configuration/ProjectSettings.h"
#include "formats/support/Yaml.h"

namespace ct {

std::string scalar(const YAML::Node &Node);
std::vector<std::string> scalars(const YAML::Node &Node);

/// For a key that cannot do without a value. yaml-cpp gives an empty value the next line's place.
void requireValue(const YAML::Node &Key, const YAML::Node &Value);

/// Of an entry that needs a `path` or a `function`.
void checkRule(const YAML::Node &Rule, llvm::ArrayRef<llvm::StringRef> Keys);

bool readSwitch(const YAML::Node &Node);
std::pair<uint32_t, uint32_t> readLines(const YAML::Node &Node);
Selection readSelection(const YAML::Node &Rule, llvm::StringRef Folder);

} // namespace ct

#endif
