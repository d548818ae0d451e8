#include "analyzer/views/ChangeOptions.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"

using namespace llvm;

namespace ct {

ChangeOptions::ChangeOptions(cl::SubCommand &Command, StringRef Effect)
    : Diff("diff", cl::desc(Effect), cl::value_desc("FILE"), cl::sub(Command),
           cl::cat(reportOptions())),
      Since("since", cl::desc("The same for the changes since Git's HEAD parted from REV"),
            cl::value_desc("REV"), cl::sub(Command), cl::cat(reportOptions())) {}

Expected<GitChanges> ChangeOptions::read() const {
  if (Diff.getNumOccurrences() && Since.getNumOccurrences())
    return createStringError("give --diff or --since, not both");
  if (Since.getNumOccurrences())
    return changesSince(Since);
  if (Error Failure = checkNotOutput(Diff))
    return Failure;
  std::string Bytes, Storage;
  if (Error Failure = readFile(Diff == "-" ? "/dev/stdin" : Diff.getValue()).moveInto(Bytes))
    return Failure;
  return GitChanges{decodeText(Bytes, Storage).str()};
}

} // namespace ct
