#include "instrumenter/driver/board/KeptCommands.h"
#include "formats/database/BuildCommands.h"
#include "formats/support/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static KeptCommand commandOf(const Setup &With, Words Line) {
  return {absolutePath("."), With.ProjectFile, With.Given, std::move(Line), With.Database.root()};
}

Error noteCompile(const UnitSteps &Steps, StringRef Object, StringRef Output) {
  const SourceCommand &Unit = Steps.command();
  if (!sys::fs::is_regular_file(Object) || isStream(Unit.Source, Unit.Command.Directory))
    return Error::success();
  const auto Bytes = MemoryBuffer::getFile(Object, false, /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return errorIn(Object, "cannot read it: " + Bytes.getError().message());
  Words Line = Unit.Command.Tools->fullCheckLine(Unit, Object);
  const Words Named = {"-o", Object.str()};
  if (const auto At = std::search(Line.begin(), Line.end(), Named.begin(), Named.end());
      At != Line.end())
    Line.erase(At, At + 2);
  return keepCompile(Steps.setup().Database.folder(),
                     {commandOf(Steps.setup(), std::move(Line)), Steps.sourceName(),
                      realPath(Object), xxh3_64bits((*Bytes)->getBuffer())},
                     realPath(Output));
}

void noteLink(const Setup &With, const LinkLine &Link) {
  // A build tool deletes its @files.
  BumpPtrAllocator Memory;
  SmallVector<const char *> Line;
  for (const std::string &Word : Link.Command)
    Line.push_back(Word.c_str());
  if (!errorToBool(
          cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine).expandResponseFiles(Line)))
    consumeError(
        keepLink(With.Database.folder(), {commandOf(With, {Line.begin(), Line.end()}),
                                          Link.IsDriver, realPath(Link.Output), Link.Files}));
}

} // namespace ct
