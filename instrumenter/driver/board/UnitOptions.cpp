#include "instrumenter/driver/board/UnitOptions.h"
#include "formats/database/Archive.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <set>

using namespace llvm;

namespace ct {
namespace {

struct KeptOptions {
  UnitOptions Options;
  std::string Object;
  uint64_t Stamp = 0;
};

void transfer(Archive &IO, KeptOptions &Kept) {
  UnitOptions &Options = Kept.Options;
  IO(Options.Line, Options.Directory, Options.IsCxx, Options.TracksMemory, Options.MapFolders,
     Options.Wrappers, Kept.Object, Kept.Stamp);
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

std::string optionsFolder(const Setup &With) { return joinPath(With.Database.folder(), "options"); }

/// These add calls that the runtime must not make, or hide its symbols from a debugger.
bool harmsTheRuntime(const Argument &Option) {
  return isOneOf(Option.Name, "-flto* -fwhole-program -ffat-lto-objects -finstrument-functions* "
                              "-pg -p -fprofile-* -fcoverage-* -fcondition-coverage -fsanitize* "
                              "-fstack-protector* -fpatchable-function-entry* -frandom-seed=*");
}

/// Adds the stamps that the names of counters hold. They are plain text even in an LTO object.
void findStamps(StringRef Bytes, StringSet<> &Stamps) {
  for (StringRef Prefix : {"ct_c_", "ct_u_", "ct_unit_"})
    for (size_t At = Bytes.find(Prefix); At != StringRef::npos; At = Bytes.find(Prefix, At + 1))
      Stamps.insert(Bytes.substr(At + Prefix.size(), hexName(0).size()));
}

/// What a link's files hold.
class LinkedFiles {
public:
  /// Another configuration of the same source may have the same stamp.
  enum Evidence { ByFile, ByStamp, None };

  LinkedFiles(const Words &Files, StringRef Output) : Paths({realPath(Output)}) {
    for (const std::string &File : Files) {
      Paths.insert(realPath(File));
      if (const auto Bytes = MemoryBuffer::getFile(File))
        addContents(**Bytes);
    }
  }

  Evidence holds(const KeptOptions &Kept) const {
    if (Paths.contains(Kept.Object))
      return ByFile;
    if (!Stamps.contains(hexName(Kept.Stamp)))
      return None;
    const auto Bytes = MemoryBuffer::getFile(Kept.Object);
    return Bytes && Hashes.contains(xxh3_64bits((*Bytes)->getBuffer())) ? ByFile : ByStamp;
  }

private:
  void addObject(StringRef Bytes) {
    findStamps(Bytes, Stamps);
    Hashes.insert(xxh3_64bits(Bytes));
  }
  void addContents(MemoryBufferRef File) {
    const auto Members = expectedToOptional(object::Archive::create(File));
    if (!Members)
      return addObject(File.getBuffer());
    Error Failure = Error::success();
    for (const object::Archive::Child &Member : (*Members)->children(Failure))
      addObject(expectedToOptional(Member.getBuffer()).value_or(""));
    consumeError(std::move(Failure)); // The linker has had its say on that.
  }

  StringSet<> Paths, Stamps;
  std::set<uint64_t> Hashes;
};

} // namespace

UnitOptions UnitOptions::of(const Setup &With, const CompilerCommand &Command, bool IsCxx) {
  UnitOptions Options{{Command.Compiler},
                      Command.Directory,
                      IsCxx,
                      With.Settings.tracksMemory(),
                      With.Maps.Folders};
  const ProjectSettings &Settings = With.Settings;
  const auto Note = [&](std::optional<CallEvents> Calls, std::optional<ProbeKind> Probe) {
    Options.KeepsTotals |= Calls == CallEvents::Totals;
    Options.NeedsTaskEvents |= Settings.Memory || Calls == CallEvents::On ||
                               Calls == CallEvents::Switchable || Probe == ProbeKind::Tag;
  };
  Note(Settings.Defaults.Calls, Settings.Defaults.Probe);
  for (const auto &Rule : Settings.Rules)
    Note(Rule.Calls, Rule.Probe);
  for (const Argument &A : Command.Arguments)
    if (is_contained({Role::Preprocessor, Role::Target, Role::Dialect, Role::Other}, A.Use) &&
        !harmsTheRuntime(A))
      append(Options.Line, A.Text);
  for (const GeneratedFile &File : With.Maps.Wrappers)
    Options.Wrappers.push_back(joinPath(With.Database.folder(), File.Name));
  Options.Runtime = Settings.Runtime;
  Options.Waits = Settings.Waits;
  return Options;
}

Error keepOptions(const Setup &With, const UnitOptions &Options, StringRef Object, uint64_t Stamp) {
  return writeFile(joinPath(optionsFolder(With), hexName(xxh3_64bits(Object))),
                   Archive::encode(KeptOptions{Options, Object.str(), Stamp}));
}

std::vector<UnitOptions> optionsOfLink(const Setup &With, const Words &Files, StringRef Output) {
  const LinkedFiles Linked(Files, Output);
  std::map<UnitOptions, int> Unpopularity[LinkedFiles::None + 1];
  for (const std::string &Path : filesUnder(optionsFolder(With)))
    if (const auto Kept = expectedToOptional(Archive::load<KeptOptions>(Path)))
      --Unpopularity[Linked.holds(*Kept)][Kept->Options];
  const auto *Best = find_if(Unpopularity, [](const auto &Sets) { return !Sets.empty(); });
  if (Best == std::end(Unpopularity))
    return {};
  const std::map<UnitOptions, int> &Ranks = *Best;
  std::vector<UnitOptions> Found(make_first_range(Ranks).begin(), make_first_range(Ranks).end());
  stable_sort(Found, [&](const UnitOptions &A, const UnitOptions &B) {
    return std::tie(A.IsCxx, Ranks.at(A)) < std::tie(B.IsCxx, Ranks.at(B));
  });
  return Found;
}

} // namespace ct
