#include "instrumenter/driver/board/UnitOptions.h"
#include "formats/database/Archive.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <map>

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

} // namespace

UnitOptions UnitOptions::of(const Setup &With, const CompilerCommand &Command, bool IsCxx) {
  UnitOptions Options{{Command.Compiler},
                      Command.Directory,
                      IsCxx,
                      With.Settings.tracksMemory(),
                      With.Maps.Folders};
  for (const Argument &A : Command.Arguments)
    if (is_contained({Role::Preprocessor, Role::Target, Role::Dialect, Role::Other}, A.Use) &&
        !harmsTheRuntime(A))
      append(Options.Line, A.Text);
  for (const GeneratedFile &File : With.Maps.Wrappers)
    Options.Wrappers.push_back(joinPath(With.Database.folder(), File.Name));
  return Options;
}

Error keepOptions(const Setup &With, const UnitOptions &Options, StringRef Object, uint64_t Stamp) {
  return writeFile(joinPath(optionsFolder(With), hexName(xxh3_64bits(Object))),
                   Archive::encode(KeptOptions{Options, Object.str(), Stamp}));
}

std::vector<UnitOptions> optionsOfLink(const Setup &With, const Words &Files, StringRef Output) {
  StringSet<> Objects = {realPath(Output)}, Stamps;
  for (const std::string &File : Files) {
    Objects.insert(realPath(File));
    if (const auto Bytes = MemoryBuffer::getFile(File))
      findStamps((*Bytes)->getBuffer(), Stamps);
  }
  // Another configuration of the same source may have the same stamp, so a path says more.
  enum Evidence { ByPath, ByStamp, None };
  std::map<UnitOptions, std::pair<Evidence, int>> Ranks;
  for (const std::string &Path : filesUnder(optionsFolder(With)))
    if (const auto Kept = expectedToOptional(Archive::load<KeptOptions>(Path))) {
      auto &[Best, Unpopularity] = Ranks.try_emplace(Kept->Options, None, 0).first->second;
      Best = std::min(Best, Objects.contains(Kept->Object)          ? ByPath
                            : Stamps.contains(hexName(Kept->Stamp)) ? ByStamp
                                                                    : None);
      --Unpopularity;
    }
  if (any_of(make_second_range(Ranks), [](auto Rank) { return Rank.first != None; }))
    std::erase_if(Ranks, [](const auto &Entry) { return Entry.second.first == None; });
  std::vector<UnitOptions> Found(make_first_range(Ranks).begin(), make_first_range(Ranks).end());
  stable_sort(Found, [&](const UnitOptions &A, const UnitOptions &B) {
    return std::tie(A.IsCxx, Ranks.at(A)) < std::tie(B.IsCxx, Ranks.at(B));
  });
  return Found;
}

} // namespace ct
