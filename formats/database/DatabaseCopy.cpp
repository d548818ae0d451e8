#include "formats/database/DatabaseCopy.h"
#include "formats/database/DatabaseLayout.h"
#include "formats/database/UnitEncoding.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace ct {

Error DatabaseCopy::fillFrom(StringRef Original) const {
  for (const std::string &Path : filesUnder(Original)) {
    if (isWithin(Path, historyFolder(Original)) || isWithin(Path, joinPath(Original, "builds")))
      continue;
    Expected<std::string> Bytes = readFile(Path);
    if (!Bytes)
      return Bytes.takeError();
    if (Error Failure = writeFile(joinPath(Folder, relativePath(Path, Original)), *Bytes))
      return Failure;
  }
  Expected<DatabaseHeader> Header = Archive::load<DatabaseHeader>(headerPath(Folder));
  if (!Header)
    return Header.takeError();
  Header->Root = Root;
  Header->RootFromFolder = relativePath(Root, Folder);
  return writeFile(headerPath(Folder), Archive::encode(*Header));
}

Expected<std::optional<UnitRecord>> DatabaseCopy::unitOf(StringRef Source, StringRef Output) const {
  if (!sys::fs::exists(indexPath(Folder, Source)))
    return std::nullopt;
  Expected<SourceIndex> Index = Archive::load<SourceIndex>(indexPath(Folder, Source));
  if (!Index)
    return Index.takeError();
  for (const UnitBuild &Build : Index->Builds)
    if (Build.State == UnitBuild::Current && Build.Output == relativePath(Output, Root))
      return readUnit(unitPath(Folder, Build.Stamp));
  return std::nullopt;
}

} // namespace ct
