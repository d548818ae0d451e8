#include "analyzer/plan/Relink.h"
#include "formats/support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace ct {

/// Finds the compile that made an object, and lists it in `Used` once.
class Relink::Finder {
public:
  Finder(ArrayRef<KeptCompile> All, std::vector<KeptCompile> &Used) : Used(Used) {
    for (const KeptCompile &Compile : All) {
      ByPath[Compile.Object] = &Compile;
      ByHash[Compile.ObjectHash] = &Compile;
    }
  }

  std::optional<size_t> ofLostFile(StringRef Path) { return use(ByPath.lookup(Path)); }

  std::optional<size_t> ofBytes(StringRef Bytes, StringRef Path = "") {
    const uint64_t Hash = xxh3_64bits(Bytes);
    const KeptCompile *Named = ByPath.lookup(Path);
    return use(Named && Named->ObjectHash == Hash ? Named : ByHash[Hash]);
  }

private:
  std::optional<size_t> use(const KeptCompile *Compile) {
    if (!Compile)
      return std::nullopt;
    const auto [Entry, IsNew] = Indices.try_emplace(Compile, Used.size());
    if (IsNew)
      Used.push_back(*Compile);
    return Entry->second;
  }

  std::vector<KeptCompile> &Used;
  StringMap<const KeptCompile *> ByPath;
  std::map<uint64_t, const KeptCompile *> ByHash;
  std::map<const KeptCompile *, size_t> Indices;
};

/// Only the compiler's own archiver can index such an object.
static bool isForLto(StringRef Object) {
  return identify_magic(Object) == file_magic::bitcode || Object.contains("__gnu_lto_slim");
}

Error Relink::addFile(const std::string &File, Finder &Made) {
  const std::string Path = realPath(File, Link.Command.Directory);
  auto Bytes = MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
  if (!Bytes || identify_magic((*Bytes)->getBuffer()) != file_magic::archive) {
    if (const auto Index =
            Bytes ? Made.ofBytes((*Bytes)->getBuffer(), Path) : Made.ofLostFile(Path))
      CompileOf[File] = *Index;
    return Error::success();
  }

  auto Opened = object::Archive::create(**Bytes);
  if (!Opened)
    return errorIn(Path, toString(Opened.takeError()));
  const auto Owner = std::make_shared<object::OwningBinary<object::Archive>>(std::move(*Opened),
                                                                             std::move(*Bytes));
  Library Read{Owner};
  Error Damage = Error::success();
  for (const object::Archive::Child &Child : Owner->getBinary()->children(Damage)) {
    Expected<MemoryBufferRef> Own = Child.getMemoryBufferRef();
    if (!Own)
      return joinErrors(errorIn(Path, toString(Own.takeError())), std::move(Damage));
    Read.Members.push_back({*Own, Made.ofBytes(Own->getBuffer())});
  }
  if (Damage)
    return errorIn(Path, toString(std::move(Damage)));
  if (none_of(Read.Members, [](const Member &M) { return M.Compile.has_value(); }))
    return Error::success();
  if (any_of(Read.Members, [](const Member &M) { return isForLto(M.Bytes.getBuffer()); }))
    return errorIn(Path, "no plan can be made with an archive of objects for link-time "
                         "optimisation; link the objects themselves, or build without -flto");
  Libraries[File] = std::move(Read);
  return Error::success();
}

Expected<Relink> Relink::prepare(KeptLink Link, ArrayRef<KeptCompile> All) {
  Relink Result;
  Result.Link = std::move(Link);
  Finder Made(All, Result.Compiles);
  for (const std::string &File : Result.Link.Files)
    if (Error Failure = Result.addFile(File, Made))
      return Failure;
  return Result;
}

Error Relink::rewrite(const Library &Old, ArrayRef<std::string> Objects, StringRef Path) {
  std::vector<NewArchiveMember> Members;
  for (const Member &M : Old.Members) {
    NewArchiveMember &New = Members.emplace_back(M.Bytes);
    if (M.Compile)
      if (Error Failure =
              NewArchiveMember::getFile(Objects[*M.Compile], /*Deterministic=*/true).moveInto(New))
        return Failure;
    New.MemberName = sys::path::filename(M.Bytes.getBufferIdentifier());
  }
  sys::fs::create_directories(sys::path::parent_path(Path));
  return writeArchive(Path, Members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU,
                      /*Deterministic=*/true, /*Thin=*/false);
}

std::string Relink::forLinker(const Twine &Option) const {
  return ((Link.IsDriver ? "-Wl," : "") + Option).str();
}

Expected<std::vector<std::string>> Relink::line(ArrayRef<std::string> Objects,
                                                StringRef Output) const {
  std::map<std::string, std::string, std::less<>> Replaced;
  for (const auto &[File, Index] : CompileOf)
    Replaced[File] = Objects[Index];
  std::vector<std::string> Folders;
  for (const auto &[File, Old] : Libraries) {
    // A linker script may choose by an archive's name, and -l must find it.
    const std::string Folder = (Output + ".lib" + Twine(Folders.size())).str();
    Folders.push_back("-L" + Folder);
    Replaced[File] = joinPath(Folder, sys::path::filename(File));
    if (Error Failure = rewrite(Old, Objects, Replaced[File]))
      return Failure;
  }

  std::vector<std::string> Line;
  for (const StringRef Word : Link.Command.Line) {
    if (Word.starts_with("-L") || Word.starts_with("-Wl,-L") || Word.starts_with("--library-path"))
      append_range(Line, std::exchange(Folders, {}));
    SmallVector<StringRef> Pieces = {Word};
    if (Word.starts_with("-Wl,"))
      Pieces = to_vector(split(Word, ','));
    for (StringRef &Piece : Pieces)
      if (const auto New = Replaced.find(Piece); New != Replaced.end())
        Piece = New->second;
    Line.push_back(join(Pieces, ","));
  }
  // The last of each of these options counts.
  for (const StringRef Writes : {"-Map", "--dependency-file", "--out-implib"})
    if (any_of(Link.Command.Line, [&](StringRef Word) { return Word.contains(Writes); }))
      Line.push_back(forLinker(Writes + "=" + Output + Writes));
  append_range(Line, ArrayRef<std::string>{"-o", Output.str()});
  return Line;
}

} // namespace ct
