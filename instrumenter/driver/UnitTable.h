// A table of the program's units, for toolchains that cannot gather them in a section.
#ifndef CT_INSTRUMENTER_DRIVER_UNITTABLE_H
#define CT_INSTRUMENTER_DRIVER_UNITTABLE_H

#include "formats/configuration/ProjectSettings.h"
#include "instrumenter/toolchain/CompilerFacts.h"
#include <set>
#include <string>

namespace ct {

constexpr llvm::StringLiteral UnitTableName = "ct_units.c";

inline bool needsUnitTable(const ProjectSettings &Settings, const CompilerFacts &Facts) {
  return Settings.UnitTable || !Facts.Can.Sections;
}

/// A symbol that only a table defines.
constexpr llvm::StringLiteral UnitTableMark = "ct_unit_table_version";

/// A C file that needs no header.
std::string unitTableText(const std::set<std::string> &Descriptors);

/// Adds the descriptors that an object or archive names. It may be of any format.
void findDescriptors(llvm::StringRef Bytes, std::set<std::string> &Descriptors);

} // namespace ct

#endif
