#include "instrumenter/driver/board/KeptCommands.h"
#include "formats/database/Archive.h"
#include "formats/database/BuildCommands.h"
#include "formats/support/Files.h"
#include "formats/support/ResponseFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

static void transfer(Archive &IO, NotedCompile &Noted) {
  UnitOptions &Options = Noted.Options;
  IO(Options.Line, Options.Directory, Options.IsCxx, Options.TracksMemory, Options.MapFolders,
     Options.Wrappers, Noted.Object, Noted.Stamp);
  RuntimeSettings &Runtime = Options.Runtime;
  Words Names, Values;
  append_range(Names, make_first_range(Runtime.Macros));
  append_range(Values, make_second_range(Runtime.Macros));
  IO.added(Names, Values, Runtime.Headers, Runtime.Port, Runtime.TicksClock);
  for (const auto &[Name, Value] : zip(Names, Values))
    Runtime.Macros[Name] = Value;
  IO.added(Options.KeepsTotals, Options.NeedsTaskEvents);
  IO.added(Options.Waits);
}

static KeptCommand commandOf(const Setup &With, Words Line) {
  return {absolutePath("."), With.ProjectFile, With.Given, std::move(Line), With.Database.root()};
}

Error noteCompile(const UnitSteps &Steps, StringRef Object, StringRef Output, uint64_t Stamp) {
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
  const Setup &With = Steps.setup();
  const NotedCompile Noted{UnitOptions::of(With, Unit.Command, Steps.facts().IsCxx),
                           realPath(Object), Stamp, xxh3_64bits((*Bytes)->getBuffer())};
  return keepCompile(With.Database.folder(),
                     {commandOf(With, std::move(Line)), Steps.sourceName(), Noted.Object,
                      Noted.ObjectHash, Archive::encode(Noted)},
                     realPath(Output));
}

std::vector<NotedCompile> notedCompiles(const Setup &With) {
  std::vector<NotedCompile> All;
  const auto Add = [&](Expected<NotedCompile> Noted, uint64_t ObjectHash) {
    if (Noted)
      All.emplace_back(std::move(*Noted)).ObjectHash = ObjectHash;
    else
      errs() << "ct-cc: warning: the options of a compile are left out of this link: "
             << toString(Noted.takeError()) << "\n";
  };
  for (const std::string &Path : compileFiles(With.Database.folder()))
    if (Expected<KeptCompile> Kept = readCompile(Path); !Kept)
      Add(Kept.takeError(), 0);
    else if (!Kept->ForLinks.empty())
      Add(Archive::decode<NotedCompile>(Kept->ForLinks, Path), Kept->ObjectHash);
  // Early releases kept these apart.
  for (const std::string &Path : Archive::allUnder(joinPath(With.Database.folder(), "options")))
    Add(Archive::load<NotedCompile>(Path), 0);
  return All;
}

void noteLink(const Setup &With, const LinkLine &Link) {
  // A build tool deletes its @files.
  Words Line = Link.Command;
  if (!errorToBool(expandResponseFiles(Line)))
    consumeError(keepLink(With.Database.folder(), {commandOf(With, std::move(Line)), Link.IsDriver,
                                                   realPath(Link.Output), Link.Files}));
}

} // namespace ct
