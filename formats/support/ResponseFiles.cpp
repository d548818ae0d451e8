#include "formats/support/ResponseFiles.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace ct {

Error expandResponseFiles(std::vector<std::string> &Line, StringRef Directory) {
  SmallVector<const char *> Expanded;
  for (const std::string &Word : Line)
    Expanded.push_back(Word.c_str());
  BumpPtrAllocator Memory;
  Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                      .setCurrentDir(Directory)
                      .expandResponseFiles(Expanded);
  Line = std::vector<std::string>(Expanded.begin(), Expanded.end());
  return Failure;
}

} // namespace ct
