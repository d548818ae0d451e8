#include "analyzer/input/Inputs.h"
#include "analyzer/input/StampCheck.h"
#include "analyzer/postmortem/PostMortem.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/TagListing.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {
namespace {

Expected<std::unique_ptr<MemoryBuffer>> mapFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!File)
    return errorIn(Path, "cannot read it: " + File.getError().message());
  return std::move(*File);
}

Error readDump(MemoryBufferRef Dump, const InputOptions &Options, CaptureSink &Sink) {
  if (Options.Program.empty())
    return errorIn(Dump.getBufferIdentifier(),
                   "it is an image of memory; name the program that ran with --elf");
  auto Elf = mapFile(Options.Program);
  if (!Elf)
    return Elf.takeError();
  return readMemoryDump(Dump, **Elf, Options.Base, Sink);
}

Error readAnyKind(MemoryBuffer &File, const InputOptions &Options, CaptureSink &Sink) {
  StringRef Bytes = File.getBuffer();
  if (Bytes.empty())
    return errorIn(File.getBufferIdentifier(), "it is empty; did the program write its capture?");
  // Memory may hold stray frames, so a dump is asked for first.
  if (Options.Base || isMemoryDump(File))
    return readDump(File, Options, Sink);
  if (holdsCapture(File))
    return readCapture(File, Sink);
  if (looksLikeTagListing(Bytes))
    return readTagListing(File, Sink);
  if (!Options.Program.empty())
    return readDump(File, Options, Sink);
  return errorIn(File.getBufferIdentifier(),
                 "it is not a capture, a console log that holds one or a tag listing; for a RAM "
                 "dump, name the program with --elf");
}

/// Looks ahead for a unit of an earlier build.
class EarlierBuildFinder : public CaptureSink {
public:
  explicit EarlierBuildFinder(Inputs &In) : In(In) {}
  bool wantsTags() const override { return false; }
  void unit(uint64_t Stamp, uint32_t) override {
    const UnitRecord *Unit = In.findUnit(Stamp);
    Found |= Unit && In.project().isEarlier(*Unit);
  }

  bool Found = false;

private:
  Inputs &In;
};

} // namespace

Expected<Inputs> Inputs::open(InputOptions Options, DatabaseUse Use) {
  if (Options.Captures.empty() && Use != DatabaseUse::Enough)
    return createStringError("name at least one capture, such as the ct-*.ctc that a run left");
  std::vector<std::string> Folders = Options.Databases;
  if (std::string Nearest = findSiteDatabase();
      Folders.empty() && (Use != DatabaseUse::Optional || sys::fs::exists(Nearest)))
    Folders.push_back(Nearest);
  std::vector<SiteDatabase> Databases;
  for (const std::string &Folder : Folders)
    if (Error Failure = readSiteDatabase(Folder).moveInto(Databases.emplace_back()))
      return Failure;

  Inputs In;
  In.Use = Use;
  In.Sites = Project(std::move(Databases), Options.EarlierBuilds);
  In.Options = std::move(Options);
  In.Options.Databases = std::move(Folders);
  return In;
}

Error Inputs::read(ArrayRef<CaptureSink *> Sinks) {
  std::vector<std::string> WithoutUnits;
  for (const std::string &Path : Options.Captures) {
    auto File = mapFile(Path);
    if (!File)
      return File.takeError();
    EarlierBuildFinder Earlier(*this);
    if (ForEarlierBuilds && Options.EarlierBuilds)
      if (Error Failure = readAnyKind(**File, Options, Earlier))
        return Failure;
    if (Earlier.Found) {
      warn(Path + " is from an earlier build, so only its coverage is used");
      Damage.push_back({Gap::Remark, figure::Events, "", 0, "", Warnings.back()});
    }
    StampCheck Check(*this, (*File)->getBufferIdentifier(),
                     Earlier.Found ? ArrayRef(ForEarlierBuilds) : Sinks);
    const auto Read = [&] { return readAnyKind(**File, Options, Check); };
    if (Error Failure =
            Options.Report.HasProvenance ? Ledger.hashWhile(Path, **File, Read) : Read())
      return Failure;
    Ledger.addStamps(Check.admitted());
    if (Error Failure = Check.finish())
      return Failure;
    if (Check.lacksUnits())
      WithoutUnits.push_back((*File)->getBufferIdentifier().str());
  }
  if (Error Failure = reportEmptyCaptures(WithoutUnits))
    return Failure;
  if (!SendsToBus.empty() && !HasListing &&
      any_of(Sinks, [](CaptureSink *Sink) { return Sink->readsSites(); }))
    reportUnwatchedBus();
  return Error::success();
}

Error Inputs::reportEmptyCaptures(ArrayRef<std::string> Paths) {
  if (Paths.empty())
    return Error::success();
  const StringRef Advice =
      "check that the program was linked from instrumented objects, and either through ct-cc or "
      "with the line `.ct_units : { INCLUDE ct_units.ld } > FLASH` in its linker script; a copy of "
      "ct_units.ld must have `*(.ct_descriptors)` after its KEEP";
  // Of a suite's programs, some may use nothing of the instrumented library.
  if (Paths.size() == Options.Captures.size() && Use == DatabaseUse::Required &&
      Sites.silentPlans().empty())
    return errorIn(Paths.front(), "it holds no instrumented unit; " + Advice);
  warn(Paths.front() + ": it holds no instrumented unit" +
       (Paths.size() > 1 ? ", like " + plural(Paths.size() - 1, "other capture") : "") +
       "; if it should, " + Advice);
  return Error::success();
}

Error Inputs::noteCaptures() {
  for (const std::string &Path : Options.Captures) {
    auto File = mapFile(Path);
    if (!File)
      return File.takeError();
    StampCheck Check(*this, Path, {});
    if (Error Failure =
            Ledger.hashWhile(Path, **File, [&] { return readAnyKind(**File, Options, Check); }))
      return Failure;
    Ledger.addStamps(Check.admitted());
  }
  return Error::success();
}

const UnitRecord *Inputs::findUnit(uint64_t Stamp) {
  if (Options.EarlierBuilds && Sought.insert(Stamp).second)
    if (Error Failure = Sites.recall(Stamp))
      warn(toString(std::move(Failure)));
  return Sites.findUnit(Stamp);
}

void Inputs::noteRun(StringRef Path, const RunInfo &Info) {
  HasListing |= !Info.HasStamps;
  if (Info.SendsToBus && SendsToBus.empty())
    SendsToBus = Path;
}

void Inputs::reportUnwatchedBus() {
  Figures Lacking = ExpectsEvents ? figure::Events : 0;
  for (const UnitRecord *Unit : Sites.units()) {
    Lacking |= Unit->TagCount ? figure::Events : 0;
    if (any_of(Unit->Tallies, [](const Tally &T) { return T.Kind == Tally::Tag; }))
      Lacking |= figure::Coverage;
  }
  if (!Lacking)
    return;
  warn(SendsToBus + ": it holds no events, since its runtime sends them to ports or to your own "
                    "driver; compile the runtime and the hooks with -DTAG_DEST=CT_DEVICE_DRV, or "
                    "add the listing of what watched the tags");
  Damage.push_back({Gap::DamagedData, Lacking, "", 0, "", Warnings.back()});
}

void Inputs::noteDamage(const Twine &Message) {
  warn(Message);
  Damage.push_back({Gap::DamagedData, figure::Coverage | figure::Events, "", 0, "", Message.str()});
}

void Inputs::warn(const Twine &Message) {
  Warnings.push_back(Message.str());
  errs() << "ct-report: warning: " + printable(Warnings.back()) + "\n";
}

} // namespace ct
