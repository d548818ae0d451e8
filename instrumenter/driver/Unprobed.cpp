#include "instrumenter/driver/Unprobed.h"
#include "formats/support/Files.h"
#include "instrumenter/driver/Places.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static UnitRecord emptyRecord(const UnitSteps &Steps) {
  UnitRecord Record;
  Record.Source = Steps.sourceName();
  Record.Files = {{Record.Source}};
  if (Record.Source != StreamedSource)
    if (std::optional<std::string> Text = expectedToOptional(readFile(Steps.sourcePath())))
      Record.Files[0].Hash = xxh3_64bits(*Text);
  Record.Tallies.emplace_back();
  return Record;
}

std::optional<UnitRecord> recordOfExcluded(const UnitSteps &Steps) {
  if (isShippedFile(realPath(Steps.sourcePath())))
    return std::nullopt;
  UnitRecord Record = emptyRecord(Steps);
  Record.Omissions.push_back({Record.Source});
  stampUnit(Record);
  return Record;
}

Expected<UnitRecord> recordOfLeftAlone(const UnitSteps &Steps, StringRef Reason,
                                       std::vector<Diagnostic> &Warnings) {
  const ProjectSettings &Settings = Steps.setup().Settings;
  if (Settings.Strict)
    return errorIn(Steps.sourcePath(), "this source cannot be instrumented: " + Reason +
                                           "; exclude it in ct.yaml, or build without --strict");
  Warnings.push_back({{Steps.sourcePath()},
                      Diagnostic::Warning,
                      "this source is built without probes: " + Reason.str()});
  UnitRecord Record = emptyRecord(Steps);
  Record.LeftAlone = Reason;
  Record.WithoutMemory = !Settings.tracksMemory();
  Record.Functions.push_back({.Name = "the whole source",
                              .LinkageName = "source",
                              .At = {0, 1, 1},
                              .EndLine = 1,
                              .Level = Settings.Defaults.Level.value_or(FunctionSettings().Level),
                              .NotInstrumented = Reason.str()});
  stampUnit(Record);
  return Record;
}

StringRef whyUnreadable(const Argument &Input, StringRef Directory) {
  if (kindOf(Input) == InputKind::Module)
    return "it is a C++ module";
  return isStream(Input, Directory) ? "it comes from a stream, which can be read only once" : "";
}

Expected<std::string> reasonToLeaveAlone(Error Failure) {
  std::string Reason;
  if (Error Other =
          handleErrors(std::move(Failure), [&](const LeftAlone &Left) { Reason = Left.Reason; }))
    return Other;
  return Reason;
}

} // namespace ct
