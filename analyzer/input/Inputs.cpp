#include "analyzer/input/Inputs.h"
#include "analyzer/input/MergedCapture.h"
#include "analyzer/input/StampCheck.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/View.h"
#include "formats/Files.h"
#include "formats/capture/TagListing.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

cl::opt<std::string> Program("elf", cl::desc("The program, for RAM dumps and backtraces"),
                             cl::value_desc("FILE"), cl::sub(cl::SubCommand::getAll()),
                             cl::cat(reportOptions()));

struct CaptureKind {
  bool (*LooksLike)(StringRef Bytes);
  Error (*Read)(MemoryBufferRef File, CaptureSink &Sink);
};

/// The first that fits is taken, so those with a magic word come first.
const CaptureKind Kinds[] = {
    {looksLikeMergedCapture, readMergedCapture},
    {looksLikeTagListing, readTagListing},
};

Error readAnyKind(MemoryBufferRef File, CaptureSink &Sink) {
  if (File.getBuffer().empty())
    return errorIn(File.getBufferIdentifier(), "it is empty; did the program write its capture?");
  for (const CaptureKind &Kind : Kinds)
    if (Kind.LooksLike(File.getBuffer()))
      return Kind.Read(File, Sink);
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
    auto File = MemoryBuffer::getFileOrSTDIN(Path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
    if (!File)
      return errorIn(Path, "cannot read it: " + File.getError().message());
    StampCheck Check(*this, **File, Sinks);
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
