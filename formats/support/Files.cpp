#include "formats/support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <filesystem>

using namespace llvm;

namespace ct {

Expected<std::string> readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return errorIn(Path, "cannot read it: " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

static Error writeThroughTemporary(StringRef Path, StringRef Content) {
  auto Temporary = sys::fs::TempFile::create(Path + ".%%%%%%%%.tmp");
  if (!Temporary)
    return Temporary.takeError();
  raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Content;
  std::error_code Code = Out.error();
  Out.clear_error();
  if (Code)
    return joinErrors(errorCodeToError(Code), Temporary->discard());
  return Temporary->keep(Path);
}

Error writeFile(StringRef Path, StringRef Content) {
  if (auto Old = MemoryBuffer::getFile(Path, false, false); Old && (*Old)->getBuffer() == Content)
    return Error::success();
  StringRef Folder = sys::path::parent_path(Path);
  if (std::error_code Code = Folder.empty()
                                 ? std::error_code()
                                 : sys::fs::create_directories(Folder, true, sys::fs::all_all))
    return errorIn(Folder, "cannot make this folder: " + Code.message());

  Error Failure = writeThroughTemporary(Path, Content);
  if (Failure)
    return errorIn(Path, "cannot write it: " + toString(std::move(Failure)));
  return Error::success();
}

std::string absolutePath(const Twine &Path, StringRef Base) {
  SmallString<256> Result;
  Path.toVector(Result);
  // Unlike LLVM's current_path, this never answers $PWD, which may lead through a symbolic link.
  if (sys::path::is_relative(Result))
    Result = joinPath(Base.empty() ? std::filesystem::current_path().string() : Base.str(), Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

std::string realPath(const Twine &Path, StringRef Base) {
  std::error_code Code;
  const std::filesystem::path Whole = std::filesystem::path(absolutePath(".", Base)) / Path.str();
  const std::string Real = std::filesystem::weakly_canonical(Whole, Code).string();
  return absolutePath(Code ? Whole.string() : Real);
}

std::string relativePath(StringRef Path, StringRef Base) {
  return std::filesystem::path(Path.str()).lexically_relative(Base.str()).string();
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && (Path.empty() || Path.front() == '/');
}

std::string joinPath(StringRef Folder, const Twine &Name) {
  SmallString<256> Result(Folder);
  sys::path::append(Result, Name);
  return Result.str().str();
}

std::vector<std::string> filesUnder(StringRef Folder) {
  std::vector<std::string> Files;
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator Entry(Folder, Code, /*follow_symlinks=*/false), End;
       Entry != End && !Code; Entry.increment(Code))
    if (sys::fs::is_regular_file(Entry->path()))
      Files.push_back(Entry->path());
  llvm::sort(Files);
  return Files;
}

bool isSourceName(StringRef Path) {
  return is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"}, sys::path::extension(Path).lower());
}

bool isHeaderName(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc"},
                      sys::path::extension(Path).lower());
}

std::string hexName(uint64_t Hash) {
  std::string Digits = utohexstr(Hash, /*LowerCase=*/true);
  return std::string(16 - Digits.size(), '0') + Digits;
}

} // namespace ct
