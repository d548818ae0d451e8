// ct.yaml, which docs/configuration.md defines.
#ifndef CT_FORMATS_CONFIGURATION_PROJECTFILE_H
#define CT_FORMATS_CONFIGURATION_PROJECTFILE_H

#include "formats/configuration/ProjectSettings.h"

namespace ct {

constexpr llvm::StringLiteral ProjectFileName = "ct.yaml";

/// `Text` is as readTextFile gives it. Paths in it start from the folder of `Path`.
llvm::Expected<ProjectSettings> parseProjectFile(llvm::StringRef Text, llvm::StringRef Path);

/// A ct.yaml with the defaults, and an example of the rest in comments.
llvm::StringRef projectFileTemplate();

} // namespace ct

#endif
