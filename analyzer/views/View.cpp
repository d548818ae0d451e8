#include "analyzer/views/View.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/postmortem/PostMortem.h"
#include "analyzer/text/Escape.h"
#include "analyzer/views/CommandLine.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/Frame.h"
#include "formats/capture/TagListing.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "formats/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {

cl::OptionCategory &reportOptions() {
  static cl::OptionCategory Category("Options");
  return Category;
}

cl::list<std::string> &captureArguments() {
  static cl::list<std::string> Captures(cl::Positional, cl::desc("CAPTURE..."),
                                        cl::sub(cl::SubCommand::getAll()),
                                        cl::cat(reportOptions()));
  return Captures;
}

static cl::list<std::string> Databases("db", cl::desc("A site database (default .ct); repeatable"),
                                       cl::value_desc("DIR"), cl::sub(cl::SubCommand::getAll()),
                                       cl::cat(reportOptions()));
static cl::opt<std::string> Format("format", cl::desc("The form of the report"),
                                   cl::value_desc("F"), cl::sub(cl::SubCommand::getAll()),
                                   cl::cat(reportOptions()));
static cl::opt<std::string> Output("o", cl::desc("Write here, not to standard output"),
                                   cl::value_desc("FILE"), cl::init("-"),
                                   cl::sub(cl::SubCommand::getAll()), cl::cat(reportOptions()));
static cl::opt<std::string> Program("elf", cl::desc("The program, for RAM dumps and backtraces"),
                                    cl::value_desc("FILE"), cl::sub(cl::SubCommand::getAll()),
                                    cl::cat(reportOptions()));
static NumberOption<unsigned long long>
    Base("base", cl::desc("The address of a raw RAM dump's first byte"), cl::value_desc("ADDRESS"),
         cl::sub(cl::SubCommand::getAll()), cl::cat(reportOptions()));

static cl::opt<bool>
    FailOnGap("fail-on-gap",
              cl::desc("Exit with 1 if anything is left out that you did not ask for"),
              cl::sub(cl::SubCommand::getAll()), cl::cat(reportOptions()));

constexpr size_t MostCausesOfAGate = 10;

/// As where the name after -o was forgotten before `*.ctc`.
static bool isCapture(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!File)
    return false;
  // The text of a report can look like a listing.
  const auto IsAlike = [&](StringRef Input) {
    return sys::path::extension(Input) == sys::path::extension(Path);
  };
  return holdsCapture(**File) || isMemoryDump(**File) ||
         (any_of(captureArguments(), IsAlike) && looksLikeTagListing((*File)->getBuffer()));
}

/// A console log, or what a Linux program wrote, is not the result of an earlier merge.
static bool isUnmerged(StringRef Path) {
  const auto File = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  const std::optional<Frame> First = File ? frameAt((*File)->getBuffer()) : std::nullopt;
  const std::optional<Frame> Second =
      First ? frameAt((*File)->getBuffer().substr(First->size())) : std::nullopt;
  return !Second || Second->Kind == CT_FRAME_PROCESS;
}

Error checkNotOutput(StringRef Input) {
  if (Output != "-" && sys::fs::is_regular_file(Output) && sys::fs::equivalent(Input, Output))
    return errorIn(Output, "the report would overwrite this input; give -o another file");
  return Error::success();
}

static Error checkOutput(const Project &Sites, bool IsMerge) {
  if (Output == "-" || !sys::fs::is_regular_file(Output))
    return Error::success();
  std::vector<std::string> Kept = {Program};
  if (!IsMerge)
    append_range(Kept, captureArguments());
  const std::string Target = realPath(Output);
  for (const UnitRecord *Unit : Sites.units())
    for (const SourceFile &File : Unit->Files)
      if (sys::path::filename(File.Path) == sys::path::filename(Target))
        Kept.push_back(absolutePath(File.Path, Sites.root()));
  for (const std::string &Path : Kept)
    if (Error Failure = checkNotOutput(Path))
      return Failure;
  const auto IsOutput = [](StringRef Path) { return sys::fs::equivalent(Path, Output); };
  if (isCapture(Output) &&
      (!IsMerge || (none_of(captureArguments(), IsOutput) && isUnmerged(Output))))
    return errorIn(Output, "the report would overwrite this capture; give -o another file");
  return checkReplaceable(Output);
}

Expected<Inputs> openInputs(DatabaseUse Use, bool OutputMayBeAnInput, bool EarlierBuilds) {
  Expected<Inputs> In =
      Inputs::open({captureArguments(), Databases, Program,
                    Base.getNumOccurrences() ? std::optional<uint64_t>(Base) : std::nullopt,
                    EarlierBuilds, reportRequest()},
                   Use);
  if (In)
    if (Error Failure = checkOutput(In->project(), OutputMayBeAnInput))
      return Failure;
  return In;
}

StringRef outputPath() { return Output; }

Expected<StringRef> chooseFormat(ArrayRef<StringRef> Known) {
  if (Format.empty())
    return Known.front();
  for (StringRef Name : Known)
    if (Name.equals_insensitive(Format))
      return Name;
  return createStringError("this view has no format '" + Format + "'; use one of " +
                           join(Known, ", "));
}

bool isFormat(StringRef Name) {
  return Name.equals_insensitive(Format.empty() ? "text" : Format.getValue());
}

Verdict judge(std::vector<GateResult> Gates, ArrayRef<Gap> Gaps) {
  if (FailOnGap)
    Gates.push_back(checkNoGap(Gaps));
  StringSet<> Named;
  for (const GateResult &Gate : Gates) {
    if (!Gate.Message.empty())
      errs() << "ct-report: "
             << (!Gate.Passed          ? "gate failed: "
                 : Gate.Causes.empty() ? "note: "
                                       : "warning: ")
             << printable(Gate.Message) << '\n';
    for (const Gap &Cause : ArrayRef(Gate.Causes).take_front(MostCausesOfAGate))
      if (Named.insert(describe(Cause)).second)
        errs() << "  " << printable(describe(Cause)) << '\n';
    if (Gate.Causes.size() > MostCausesOfAGate)
      errs() << "  and " << Gate.Causes.size() - MostCausesOfAGate << " more in the report\n";
  }
  return all_of(Gates, [](const GateResult &Gate) { return Gate.Passed; }) ? Verdict::Passed
                                                                           : Verdict::GateFailed;
}

Error writeReport(function_ref<Error(raw_ostream &)> Write) { return writeOutput(Output, Write); }

} // namespace ct
