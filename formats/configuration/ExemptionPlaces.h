// Finds the lines that an entry of `exemptions` means. A build and a report do so alike.
#ifndef CT_FORMATS_CONFIGURATION_EXEMPTIONPLACES_H
#define CT_FORMATS_CONFIGURATION_EXEMPTIONPLACES_H

#include "formats/configuration/CodeText.h"
#include "formats/configuration/ProjectSettings.h"

namespace ct {

/// From `Root`. It may be a link, as its patterns start from where it is named.
std::string nameOfProjectFile(llvm::StringRef Path, llvm::StringRef Root);

/// "ct.yaml:12", from `Root`.
std::string originOf(const ExemptionRule &Rule, llvm::StringRef Root);

/// Those of a file's functions that the entry names.
std::vector<const Function *> functionsNamedBy(const ExemptionRule &Rule,
                                               llvm::ArrayRef<const Function *> OfFile);

/// The names of the functions on `Lines` that are not among `Own`, nor within one of those.
std::vector<std::string> othersOnLines(LineSpan Lines, llvm::ArrayRef<const Function *> Own,
                                       llvm::ArrayRef<const Function *> OfFile);

/// What the entry comes to in one file of its paths, with Exemption::File left 0. `Text` is that
/// of the file, and may be null unless the entry needs it.
std::vector<Exemption> placeEntry(const ExemptionRule &Rule,
                                  llvm::ArrayRef<const Function *> OfFile, const CodeText *Text,
                                  llvm::StringRef Root);

} // namespace ct

#endif
