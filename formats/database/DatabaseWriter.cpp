#include "formats/database/DatabaseWriter.h"
#include "formats/database/DatabaseLayout.h"
#include "formats/database/History.h"
#include "formats/database/Stamp.h"
#include "formats/database/UnitEncoding.h"
#include "formats/support/FileLock.h"
#include "runtime/include/ct_tags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

constexpr uint64_t TagLimit = CT_TAG_SITE_MASK + 1;

template <typename T> Expected<T> loadOrEmpty(StringRef Path) {
  if (!sys::fs::exists(Path))
    return T();
  return Archive::load<T>(Path);
}

/// Where the root is now, or nothing if it is gone. A root around the database moves with it.
std::optional<std::string> presentRoot(const DatabaseHeader &Header, StringRef Folder) {
  std::string Beside = absolutePath(Header.RootFromFolder, Folder);
  if (!Header.Root.empty() && isWithin(Folder, Beside) && Beside != Folder)
    return Beside;
  if (sys::fs::is_directory(Header.Root))
    return realPath(Header.Root);
  return std::nullopt;
}

/// Makes way for `New`, which is not yet in the index.
void retireBuilds(SourceIndex &Index, const UnitBuild &New, StringRef Root) {
  erase_if(Index.Builds, [&](const UnitBuild &Old) {
    if (Old.Output == New.Output)
      return Old.PlanStamp != New.PlanStamp || layoutOf(Old.Stamp) == layoutOf(New.Stamp);
    return Old.SourceHash != New.SourceHash && !sys::fs::exists(absolutePath(Old.Output, Root));
  });
  for (UnitBuild &Old : Index.Builds) {
    if (Old.Output == New.Output)
      Old.State = UnitBuild::Earlier;
    else if (Old.SourceHash != New.SourceHash)
      Old.State = UnitBuild::Outdated;
  }
}

Expected<uint32_t> giveRange(const UnitRecord &Unit, SourceIndex &Index, DatabaseHeader &Header) {
  if (Unit.TagCount == 0)
    return 0;
  auto IsFree = [&](const TagRange &Range) {
    return none_of(Index.Builds, [&](const UnitBuild &Build) {
      return Build.State != UnitBuild::Earlier && Build.FirstTag == Range.First;
    });
  };
  for (const TagRange &Range : Index.Ranges)
    if (Range.Size >= Unit.TagCount && IsFree(Range))
      return Range.First;

  uint64_t Left = TagLimit - std::min<uint64_t>(Header.NextTag, TagLimit);
  if (Unit.TagCount > Left)
    return errorIn(Unit.Source,
                   "the 20 bits of tag numbers have run out: this unit needs " +
                       Twine(Unit.TagCount) + " and " + Twine(Left) +
                       " are left; use --calls and --probe=tag on fewer files, or delete the "
                       "site database and build again to reclaim those of old builds");
  // A unit that outgrew its range will grow again: spare room keeps edits from using up the tags.
  uint32_t Spare = any_of(Index.Ranges, IsFree) ? Unit.TagCount / 2 : 0;
  TagRange Range{Header.NextTag, uint32_t(std::min<uint64_t>(Unit.TagCount + Spare, Left))};
  Header.NextTag += Range.Size;
  Index.Ranges.push_back(Range);
  return Range.First;
}

/// Writes the index, then moves the records that only `Before` listed to the history.
Error replaceIndex(StringRef Folder, StringRef Source, const SourceIndex &Index,
                   ArrayRef<UnitBuild> Before) {
  if (Error Failure = writeFile(indexPath(Folder, Source), Archive::encode(Index)))
    return Failure;
  for (const UnitBuild &Old : Before)
    if (none_of(Index.Builds, [&](const UnitBuild &Build) { return Build.Stamp == Old.Stamp; }))
      if (Error Failure = moveToHistory(Folder, Old.Stamp))
        return Failure;
  return Error::success();
}

/// A stamp has few bits for the tokens. If a build with other tokens has this one, take the next.
Error makeStampUnique(StringRef Folder, UnitRecord &Unit) {
  for (uint64_t Taken = 0; Taken <= TokenBitsOfStamp; ++Taken) {
    const std::string Path = unitPath(Folder, Unit.Stamp);
    const auto Holder = expectedToOptional(
        readUnit(sys::fs::exists(Path) ? Path : historyPath(Folder, Unit.Stamp)));
    if (!Holder || tokensOfUnit(*Holder) == tokensOfUnit(Unit))
      return Error::success();
    Unit.Stamp = layoutOf(Unit.Stamp) | ((Unit.Stamp + 1) & TokenBitsOfStamp);
  }
  return errorIn(Unit.Source, "the site database keeps too many builds of it to tell them apart; "
                              "run `ct-report prune`");
}

Error writeHeader(DatabaseHeader Header, StringRef Folder, StringRef Root) {
  Header.Root = Root.str();
  Header.RootFromFolder = relativePath(Root, Folder);
  return writeFile(headerPath(Folder), Archive::encode(Header));
}

uint64_t sourceHash(const UnitRecord &Unit) {
  auto File = find_if(Unit.Files, [&](const SourceFile &F) { return F.Path == Unit.Source; });
  return File == Unit.Files.end() ? 0 : File->Hash;
}

} // namespace

Expected<DatabaseWriter> DatabaseWriter::open(StringRef Folder, StringRef ProposedRoot) {
  DatabaseWriter Writer;
  Writer.Folder = realPath(Folder);
  Expected<DatabaseHeader> Header = loadOrEmpty<DatabaseHeader>(headerPath(Writer.Folder));
  if (!Header)
    return Header.takeError();
  Writer.Root = presentRoot(*Header, Writer.Folder).value_or(realPath(ProposedRoot));
  return Writer;
}

Error DatabaseWriter::create() {
  return withLockedFolder(Folder, [&]() -> Error {
    Expected<DatabaseHeader> Header = loadOrEmpty<DatabaseHeader>(headerPath(Folder));
    if (!Header)
      return Header.takeError();
    Root = presentRoot(*Header, Folder).value_or(Root);
    return writeHeader(*Header, Folder, Root);
  });
}

Error DatabaseWriter::store(UnitRecord &Unit, StringRef Output) {
  return withLockedFolder(Folder, [&]() -> Error {
    DatabaseHeader Header;
    SourceIndex Index;
    if (Error Failure = loadOrEmpty<DatabaseHeader>(headerPath(Folder)).moveInto(Header))
      return Failure;
    if (Error Failure = loadOrEmpty<SourceIndex>(indexPath(Folder, Unit.Source)).moveInto(Index))
      return Failure;
    if (presentRoot(Header, Folder).value_or(Root) != Root)
      return errorIn(Folder, "another run has just made this database for the root " + Header.Root +
                                 "; give both the same --root");
    if (Error Failure = makeStampUnique(Folder, Unit))
      return Failure;

    const std::vector<UnitBuild> Before = Index.Builds;
    UnitBuild New{UnitBuild::Current, relativePath(Output, Root), sourceHash(Unit), Unit.Stamp,
                  Unit.PlanStamp};
    retireBuilds(Index, New, Root);
    auto Twin = find_if(Before, [&](const UnitBuild &Old) {
      return layoutOf(Old.Stamp) == layoutOf(New.Stamp) && Old.State != UnitBuild::Earlier;
    });
    if (Twin != Before.end())
      Unit.FirstTag = Twin->FirstTag;
    else if (Error Failure = giveRange(Unit, Index, Header).moveInto(Unit.FirstTag))
      return Failure;
    New.FirstTag = Unit.FirstTag;
    Index.Builds.push_back(New);

    if (Error Failure = writeHeader(Header, Folder, Root))
      return Failure;
    if (Error Failure = writeFile(unitPath(Folder, Unit.Stamp), encodeUnit(Unit)))
      return Failure;
    sys::fs::remove(historyPath(Folder, Unit.Stamp));
    return replaceIndex(Folder, Unit.Source, Index, Before);
  });
}

Error DatabaseWriter::forget(StringRef Source, StringRef Output) {
  if (!sys::fs::exists(indexPath(Folder, Source)))
    return Error::success();
  return withLockedFolder(Folder, [&]() -> Error {
    Expected<SourceIndex> Index = Archive::load<SourceIndex>(indexPath(Folder, Source));
    if (!Index)
      return Index.takeError();
    const std::vector<UnitBuild> Before = Index->Builds;
    std::string Key = relativePath(Output, Root);
    erase_if(Index->Builds, [&](const UnitBuild &Build) { return Build.Output == Key; });
    return replaceIndex(Folder, Source, *Index, Before);
  });
}

bool DatabaseWriter::hasRecord(uint64_t Stamp) const {
  const auto HasLayout = [&](StringRef Path) {
    uint64_t Other = 0;
    return !sys::path::filename(Path).getAsInteger(16, Other) && layoutOf(Other) == layoutOf(Stamp);
  };
  const std::string Path = unitPath(Folder, Stamp);
  return sys::fs::exists(Path) || any_of(filesUnder(sys::path::parent_path(Path)), HasLayout);
}

std::vector<UnitRecord> DatabaseWriter::buildsOf(StringRef Source, uint64_t PlanStamp) const {
  std::vector<UnitRecord> Records;
  auto Index = expectedToOptional(Archive::load<SourceIndex>(indexPath(Folder, Source)));
  for (const UnitBuild &Build : Index.value_or(SourceIndex()).Builds)
    if (Build.PlanStamp == PlanStamp)
      if (auto Record = expectedToOptional(readUnit(unitPath(Folder, Build.Stamp))))
        Records.push_back(std::move(*Record));
  return Records;
}

bool DatabaseWriter::holds(StringRef Source, StringRef Output, uint64_t Stamp,
                           uint32_t FirstTag) const {
  auto Index = expectedToOptional(Archive::load<SourceIndex>(indexPath(Folder, Source)));
  std::string Key = relativePath(Output, Root);
  return Index && sys::fs::exists(unitPath(Folder, Stamp)) &&
         any_of(Index->Builds, [&](const UnitBuild &Build) {
           return Build.State == UnitBuild::Current && Build.Output == Key &&
                  Build.Stamp == Stamp && Build.FirstTag == FirstTag;
         });
}

} // namespace ct
