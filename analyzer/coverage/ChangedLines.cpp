#include "analyzer/coverage/ChangedLines.h"
#include "analyzer/coverage/UnifiedDiff.h"
#include "formats/support/Files.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {
namespace {

/// Where the paths of a diff start.
struct Anchor {
  StringRef Folder;
  bool HasPrefix = false;

  std::string resolve(const FileDiff &File) const {
    StringRef Path = File.Path;
    return absolutePath(HasPrefix && Path.contains('/') ? Path.split('/').second : Path, Folder);
  }
};

/// The one that finds the most of the diff's files, and of those the nearest.
Anchor chooseAnchor(ArrayRef<FileDiff> Diff, StringRef Root, const KnownFiles &Known) {
  Anchor Best{Root, /*HasPrefix=*/true};
  ptrdiff_t Most = 0;
  for (StringRef Folder = Root; !Folder.empty(); Folder = sys::path::parent_path(Folder)) {
    for (Anchor A : {Anchor{Folder, false}, Anchor{Folder, true}}) {
      ptrdiff_t Found = count_if(Diff, [&](const FileDiff &File) {
        std::string Path = A.resolve(File);
        return Known.count(Path) || sys::fs::exists(Path);
      });
      if (Found > Most) {
        Most = Found;
        Best = A;
      }
    }
  }
  return Best;
}

/// Adds the lines as the compiler counts them, for which a lone carriage return ends one too.
Error addLines(StringRef DiffPath, const FileDiff &File, const SourceFile &Version,
               const SourceText &Source, std::set<uint32_t> &Changed) {
  if (Source.State == SourceState::Changed)
    return errorIn(Version.Path, "it has changed since it was instrumented, so the diff's line "
                                 "numbers do not fit; rebuild and run again");
  if (File.IsBinary)
    return errorIn(DiffPath,
                   "it does not show the lines of " + Version.Path + "; make it with --text");
  if (Source.State == SourceState::Missing) {
    for (const AddedLine &Added : File.Added)
      Changed.insert(Added.Line);
    return Error::success();
  }
  SmallVector<StringRef> Lines;
  StringRef(Source.Text).split(Lines, '\n');
  std::vector<uint32_t> Starts = {1};
  for (StringRef Line : Lines)
    Starts.push_back(Starts.back() + Line.count('\r') + !Line.ends_with("\r"));
  auto Bare = [](StringRef Text) { return withoutByteOrderMark(Text).trim(" \t\r"); };
  for (const AddedLine &Added : File.Added) {
    if (Added.Line - 1 >= Lines.size() || Bare(Lines[Added.Line - 1]) != Bare(Added.Text))
      return errorAt(DiffPath, Added.LineInDiff, 0,
                     formatv("this is not line {0} of {1}; give a diff that ends at the text that "
                             "was built",
                             Added.Line, Version.Path));
    for (uint32_t Line = Starts[Added.Line - 1]; Line < Starts[Added.Line]; ++Line)
      Changed.insert(Line);
  }
  return Error::success();
}

} // namespace

KnownFiles knownFiles(ArrayRef<PlanTallies> Plans, StringRef Root) {
  KnownFiles Known;
  for (const PlanTallies &Plan : Plans)
    for (const SourceFile &File : Plan.Unit->Files)
      Known[absolutePath(File.Path, Root)][File.Hash] = &File;
  return Known;
}

std::vector<std::string> resolvePaths(ArrayRef<FileDiff> Diff, StringRef Root,
                                      const KnownFiles &Known) {
  const Anchor Start = chooseAnchor(Diff, Root, Known);
  std::vector<std::string> Paths;
  for (const FileDiff &File : Diff)
    Paths.push_back(Start.resolve(File));
  return Paths;
}

Expected<ChangedLines> readChangedLines(StringRef Text, StringRef DiffPath, const Project &Sites,
                                        ArrayRef<PlanTallies> Plans,
                                        ArrayRef<std::string> NewFiles) {
  Expected<std::vector<FileDiff>> Diff = parseUnifiedDiff(Text, DiffPath);
  if (!Diff)
    return Diff.takeError();
  const KnownFiles Known = knownFiles(Plans, Sites.root());
  std::set<std::string> Listed;
  for (const PlanTallies &Plan : Plans) {
    Listed.insert(Plan.Unit->Source);
    for (const Omission &Left : Plan.Unit->Omissions)
      Listed.insert(Left.Path);
  }
  for (const StaleUnit &Stale : make_second_range(Sites.staleUnits()))
    Listed.insert(Stale.Source);

  ChangedLines Result;
  const std::vector<std::string> Paths = resolvePaths(*Diff, Sites.root(), Known);
  for (const auto &[File, Path] : zip(*Diff, Paths)) {
    auto Versions = Known.find(Path);
    if (Versions == Known.end()) {
      // It has no sites, but may have gaps.
      const std::string Name = relativePath(Path, Sites.root());
      Result.Lines[Name];
      // No figure rests on these lines, so a diff that does not fit them is no error.
      if (std::optional<std::string> Now = expectedToOptional(readFile(Path)))
        consumeError(addLines(DiffPath, File, {Name}, {SourceState::Current, std::move(*Now)},
                              Result.WithoutSites[Name]));
      if ((isSourceName(Path) || isHeaderName(Path)) && !Listed.count(Name))
        Result.UnknownFiles.push_back(Name);
      continue;
    }
    for (const SourceFile *Version : make_second_range(Versions->second))
      if (Error Failure = addLines(DiffPath, File, *Version, Sites.readSource(*Version),
                                   Result.Lines[Version->Path]))
        return Failure;
  }
  for (const std::string &Path : NewFiles) {
    const bool HasSites = Known.count(Path);
    if (!HasSites && !isSourceName(Path) && !isHeaderName(Path))
      continue;
    std::set<uint32_t> &Lines = HasSites ? Result.Lines[Known.at(Path).begin()->second->Path]
                                         : Result.WithoutSites[relativePath(Path, Sites.root())];
    for (uint32_t Line = splitLines(expectedToOptional(readFile(Path)).value_or("")).size(); Line;
         --Line)
      Lines.insert(Line);
  }
  return Result;
}

} // namespace ct
