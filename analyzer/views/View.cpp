#include "analyzer/views/View.h"
#include "llvm/ADT/StringExtras.h"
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

ArrayRef<std::string> capturePaths() { return *&Captures; }

ArrayRef<std::string> databaseFolders() { return *&Databases; }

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
