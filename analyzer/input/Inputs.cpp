#include "analyzer/input/Inputs.h"
#include "analyzer/input/StampCheck.h"
#include "analyzer/postmortem/PostMortem.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/View.h"
#include "formats/Files.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/TagListing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

cl::opt<std::string> Program("elf", cl::desc("The program, for RAM dumps and backtraces"),
                             cl::value_desc("FILE"), cl::sub(cl::SubCommand::getAll()),
                             cl::cat(reportOptions()));

cl::opt<uint64_t> Base("base", cl::desc("The address of a raw RAM dump's first byte"),
                       cl::value_desc("ADDRESS"), cl::sub(cl::SubCommand::getAll()),
                       cl::cat(reportOptions()));

Expected<std::unique_ptr<MemoryBuffer>> mapFile(StringRef Path) {
  auto File = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!File)
    return errorIn(Path, "cannot read it: " + File.getError().message());
  return std::move(*File);
}

Error readDump(MemoryBufferRef Dump, CaptureSink &Sink) {
  if (Program.empty())
    return errorIn(Dump.getBufferIdentifier(),
                   "it is an image of memory; name the program that ran with --elf");
  auto Elf = mapFile(Program);
  if (!Elf)
    return Elf.takeError();
  return readMemoryDump(
      Dump, **Elf,
      Base.getNumOccurrences() ? std::optional<uint64_t>(Base.getValue()) : std::nullopt, Sink);
}

Error readAnyKind(MemoryBuffer &File, CaptureSink &Sink) {
  StringRef Bytes = File.getBuffer();
  if (Bytes.empty())
    return errorIn(File.getBufferIdentifier(), "it is empty; did the program write its capture?");
  // Memory may hold stray frames, so a dump is asked for first.
  if (Base.getNumOccurrences() || isMemoryDump(File))
    return readDump(File, Sink);
  if (holdsCapture(File))
    return readCapture(File, Sink);
  if (looksLikeTagListing(Bytes))
    return readTagListing(File, Sink);
  if (!Program.empty())
    return readDump(File, Sink);
  return errorIn(File.getBufferIdentifier(),
                 "it is not a capture, a console log that holds one or a tag listing; for a RAM "
                 "dump, name the program with --elf");
}

Error checkOutput(const Project &Sites, bool MayBeAnInput) {
  StringRef Output = outputPath();
  if (Output == "-" || !sys::fs::is_regular_file(Output))
    return Error::success();
  auto IsOutput = [Output](StringRef Path) { return sys::fs::equivalent(Path, Output); };
  bool IsInput = IsOutput(Program) || (!MayBeAnInput && any_of(capturePaths(), IsOutput));
  for (const UnitRecord *Unit : Sites.units())
    for (const SourceFile &File : Unit->Files)
      IsInput |= sys::path::filename(File.Path) == sys::path::filename(Output) &&
                 IsOutput(absolutePath(File.Path, Sites.root()));
  if (IsInput)
    return errorIn(Output, "the report would overwrite this input; give -o another file");
  return Error::success();
}

} // namespace

StringRef programPath() { return Program; }

Expected<Inputs> Inputs::open(DatabaseUse Use, bool OutputMayBeAnInput) {
  if (capturePaths().empty())
    return createStringError("name at least one capture, such as the ct-*.ctc that a run left");
  std::vector<std::string> Folders = databaseFolders();
  if (std::string Nearest = findSiteDatabase();
      Folders.empty() && (Use == DatabaseUse::Required || sys::fs::exists(Nearest)))
    Folders.push_back(Nearest);
  std::vector<SiteDatabase> Databases;
  for (const std::string &Folder : Folders)
    if (Error Failure = readSiteDatabase(Folder).moveInto(Databases.emplace_back()))
      return Failure;

  Inputs In;
  In.Use = Use;
  In.Sites = Project(std::move(Databases));
  if (Error Failure = checkOutput(In.Sites, OutputMayBeAnInput))
    return Failure;
  return In;
}

Error Inputs::read(ArrayRef<CaptureSink *> Sinks) {
  for (const std::string &Path : capturePaths()) {
    auto File = mapFile(Path);
    if (!File)
      return File.takeError();
    StampCheck Check(*this, (*File)->getBufferIdentifier(), Sinks);
    if (Error Failure = readAnyKind(**File, Check))
      return Failure;
    if (Error Failure = Check.finish(Use))
      return Failure;
  }
  return Error::success();
}

void Inputs::warn(const Twine &Message) {
  Warnings.push_back(Message.str());
  errs() << "ct-report: warning: " + printable(Warnings.back()) + "\n";
}

} // namespace ct
