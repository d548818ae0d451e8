#include "instrumenter/driver/EarlierRuns.h"
#include "formats/capture/CaptureReader.h"
#include "formats/database/Stamp.h"
#include "formats/database/Tallies.h"
#include "formats/support/Files.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace ct {

class EarlierRuns::Collector : public CaptureSink {
public:
  Collector(EarlierRuns &Runs, const DatabaseWriter &Database) : Runs(Runs), Database(Database) {}

  void beginRun(const RunInfo &) override { Ranges.clear(); }
  void unit(uint64_t Stamp, uint32_t FirstTag) override {
    Ranges[FirstTag] = layoutOf(Stamp);
    Matches = Matches || Database.hasRecord(Stamp);
  }
  bool wantsTags() const override { return WantsTags; }
  void counters(uint64_t Stamp, StringRef, ArrayRef<uint8_t> Bytes) override {
    std::vector<uint8_t> &Counters = Runs.ByStamp[layoutOf(Stamp)].Counters;
    Counters.resize(std::max(Counters.size(), Bytes.size()));
    for (size_t I = 0; I < Bytes.size(); ++I)
      Counters[I] |= Bytes[I];
  }
  void controlTag(uint32_t Tag, uint64_t, uint64_t) override {
    uint32_t Site = Tag & CT_TAG_SITE_MASK;
    if ((Tag & CT_TAG_CLASS_MASK) != CT_TAG_PROBE)
      return;
    if (auto Range = Ranges.upper_bound(Site); Range-- != Ranges.begin())
      Runs.ByStamp[Range->second].Tags.insert(Site - Range->first);
  }

  bool Matches = false, WantsTags = false;

private:
  EarlierRuns &Runs;
  const DatabaseWriter &Database;
  std::map<uint32_t, uint64_t> Ranges;
};

Error EarlierRuns::read(const ProjectSettings &Settings, const DatabaseWriter &Database) {
  for (const std::string &Path : Settings.SkipCovered) {
    auto Bytes = MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
    if (!Bytes)
      return errorIn(Path, "cannot read it: " + Bytes.getError().message());
    Collector Sink(*this, Database);
    auto UsesTags = [](const FunctionRule &Rule) { return Rule.Probe == ProbeKind::Tag; };
    Sink.WantsTags = UsesTags(Settings.Defaults) || any_of(Settings.Rules, UsesTags);
    if (Error Failure = readCapture(**Bytes, Sink))
      return Failure;
    if (!Sink.Matches)
      return errorIn(Path, "no unit of this capture is in " + Database.folder() +
                               "; give the database of the build that was run, or a newer capture");
  }
  return Error::success();
}

std::vector<bool> EarlierRuns::coveredTallies(ArrayRef<UnitRecord> Builds) const {
  if (Builds.empty())
    return {};
  std::vector<uint64_t> Values(Builds.front().Tallies.size());
  for (const UnitRecord &Build : Builds) {
    auto Found = ByStamp.find(layoutOf(Build.Stamp));
    if (Found == ByStamp.end())
      continue;
    std::vector<uint8_t> Counters = Found->second.Counters;
    Counters.resize(Build.CounterBytes);
    addProbeValues(Build, Counters, /*BigEndian=*/false, Values);
    for (auto [T, Value] : zip(Build.Tallies, Values))
      Value |= T.Kind == Tally::Tag && Found->second.Tags.count(T.Slot);
  }
  computeSums(Builds.front(), Values);
  return std::vector<bool>(Values.begin(), Values.end());
}

} // namespace ct
