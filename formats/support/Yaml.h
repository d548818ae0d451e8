// Checks that the readers of YAML files share.
#ifndef CT_FORMATS_SUPPORT_YAML_H
#define CT_FORMATS_SUPPORT_YAML_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <yaml-cpp/yaml.h>

namespace ct {

/// Parses `Text` and hands it to `Read`. Turns yaml-cpp's exceptions and failAt's into an error.
llvm::Error readYaml(llvm::StringRef Text, llvm::StringRef Path,
                     llvm::function_ref<void(const YAML::Node &)> Read);

[[noreturn]] void failAt(const YAML::Node &Where, const llvm::Twine &Cause);

/// Fails unless `Map` holds `key: value` pairs, each key known and given once.
void checkKeys(const YAML::Node &Map, llvm::ArrayRef<llvm::StringRef> Known);

/// The items of a list, or a lone value as a list; none for what is missing or empty.
std::vector<YAML::Node> oneOrMany(const YAML::Node &Node);

} // namespace ct

#endif
