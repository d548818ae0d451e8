#include "analyzer/views/View.h"
#include "formats/support/Files.h"
#include "formats/support/NumberOption.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace ct {

cl::OptionCategory &reportOptions() {
  static cl::OptionCategory Category("Options");
  return Category;
}

static cl::list<std::string> Captures(cl::Positional, cl::desc("CAPTURE..."),
                                      cl::sub(cl::SubCommand::getAll()), cl::cat(reportOptions()));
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

static Error checkOutput(const Project &Sites, bool MayBeAnInput) {
  if (Output == "-" || !sys::fs::is_regular_file(Output))
    return Error::success();
  auto IsOutput = [](StringRef Path) { return sys::fs::equivalent(Path, Output); };
  bool IsInput = IsOutput(Program) || (!MayBeAnInput && any_of(Captures, IsOutput));
  for (const UnitRecord *Unit : Sites.units())
    for (const SourceFile &File : Unit->Files)
      IsInput |= sys::path::filename(File.Path) == sys::path::filename(Output) &&
                 IsOutput(absolutePath(File.Path, Sites.root()));
  if (IsInput)
    return errorIn(Output, "the report would overwrite this input; give -o another file");
  return Error::success();
}

Expected<Inputs> openInputs(DatabaseUse Use, bool OutputMayBeAnInput) {
  Expected<Inputs> In =
      Inputs::open({Captures, Databases, Program,
                    Base.getNumOccurrences() ? std::optional<uint64_t>(Base) : std::nullopt},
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

Error writeReport(function_ref<Error(raw_ostream &)> Write) { return writeToOutput(Output, Write); }

} // namespace ct
