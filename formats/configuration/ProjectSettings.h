// What ct.yaml and the command line say about a project.
#ifndef CT_FORMATS_CONFIGURATION_PROJECTSETTINGS_H
#define CT_FORMATS_CONFIGURATION_PROJECTSETTINGS_H

#include "formats/configuration/ExemptionMarker.h"
#include "formats/configuration/FunctionSettings.h"
#include "formats/configuration/RuntimeSettings.h"
#include "formats/support/Diagnostic.h"
#include "formats/support/PathPattern.h"
#include "llvm/Support/Error.h"
#include <map>

namespace ct {

/// An empty list chooses everything.
struct Selection {
  std::vector<PathPattern> Paths;
  std::vector<std::string> Functions;

  bool holdsFile(const FileNames &File) const;
  bool holdsFunction(llvm::StringRef Name) const;
};

struct FunctionRule {
  Selection Where;
  std::optional<bool> Excluded, Lean;
  std::optional<CoverageLevel> Level;
  std::optional<ProbeKind> Probe;
  std::optional<CallEvents> Calls;
};

struct ExemptionRule {
  Selection Where;
  std::vector<std::pair<uint32_t, uint32_t>> Lines; ///< First and last; empty for all.
  std::string Code, After, Fingerprint;
  std::string PathText; ///< As it was written.
  Exemption Says;       ///< All but its place.
  Place Written;

  bool needsText() const { return !Code.empty() || !Fingerprint.empty(); }
};

struct MapChoice {
  std::string Name; ///< Of a shipped map, or a path as it was written.
  std::string Base; ///< The folder that such a path starts from.
};

/// Paths are absolute.
struct ProjectSettings {
  FunctionRule Defaults;
  std::vector<FunctionRule> Rules; ///< A later one overrides an earlier one.
  std::vector<PathPattern> Include, Exclude;
  std::vector<ExemptionRule> Exemptions;
  std::vector<ExemptionMarker> Markers;
  std::vector<MapChoice> Maps;
  std::vector<std::string> LeftOutMacros, SkipCovered;
  std::map<std::string, std::string> Keywords;
  std::string Database, Root, Target, CounterSection, PartPlan;
  RuntimeSettings Runtime;
  unsigned Part = 1, Parts = 1;
  bool Memory = false, Waits = false, Strict = false, CallCoverage = false, UniqueCause = false;
  bool UnitTable = false, BitBand = false, CodeInRam = false, AllWarnings = false,
       LinkRuntime = true, SplitCounters = true;
  std::optional<bool> Verify; ///< Unless it is given, on where it needs no further compile.

  bool tracksMemory() const { return Memory || !Maps.empty(); }
  /// Whether no function of this file can be instrumented, whatever its name.
  bool leavesOut(const FileNames &File) const;
  /// Whether `include`, or a rule with `exclude: false`, points at this file.
  bool asksFor(const FileNames &File) const;
  FunctionSettings forFunction(const FileNames &File, llvm::StringRef Name) const;
  /// The exemptions that fall on `Unit`, whose paths start from `UnitRoot`. `ReachedAs` has the
  /// other name of each of its files, if it is not empty.
  std::vector<Exemption> exemptionsOf(const UnitRecord &Unit, llvm::StringRef UnitRoot,
                                      llvm::ArrayRef<std::string> ReachedAs = {}) const;
};

/// Something that is both an option and a key of ct.yaml.
struct Setting {
  llvm::StringLiteral Option;
  llvm::StringLiteral ValueName; ///< Empty if the option may stand alone, and then means "true".
  llvm::StringLiteral Help;
  /// A path in `Value` starts from `Base`. The error names no place.
  llvm::Error (*Apply)(ProjectSettings &, llvm::StringRef Value, llvm::StringRef Base);
  /// The key, if the setting is a list: each Apply then adds to it.
  llvm::StringLiteral ListKey = "";

  llvm::StringRef key() const { return ListKey.empty() ? Option : ListKey; }
};

llvm::ArrayRef<Setting> allSettings();
/// The last of those, which matter only when ct-cc links.
llvm::ArrayRef<Setting> linkSettings();

llvm::Expected<bool> parseSwitch(llvm::StringRef Value);

} // namespace ct

#endif
