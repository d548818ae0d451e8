#include "formats/support/Output.h"
#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

namespace ct {

constexpr unsigned MostLinks = 40;

std::optional<std::string> replaceableFile(StringRef Path) {
  std::filesystem::path Step = Path.str();
  for (unsigned Links = 0; Links < MostLinks; ++Links) {
    // /dev/stdout and /dev/fd/3 lead there.
    if (isWithin(realPath(Step.parent_path().string()), "/proc"))
      break;
    std::error_code NoLink;
    const std::filesystem::path Target = std::filesystem::read_symlink(Step, NoLink);
    if (NoLink && sys::fs::exists(Step.string()) && !sys::fs::is_regular_file(Step.string()))
      break;
    if (NoLink)
      return Step.string();
    Step = Step.parent_path() / Target;
  }
  return std::nullopt;
}

static Error cannotWrite(StringRef Path, const Twine &Cause) {
  return errorIn(Path == "-" ? "standard output" : Path, "cannot write it: " + Cause);
}

Error checkReplaceable(StringRef Path) {
  const std::optional<std::string> File = replaceableFile(Path);
  if (Path == "-" || !File || !sys::fs::exists(*File))
    return Error::success();
  if (isSourceName(*File) || isHeaderName(*File) || sys::path::filename(*File) == "ct.yaml")
    return errorIn(Path, "the output would overwrite this input; give -o another file");
  const std::error_code Code = sys::fs::access(*File, sys::fs::AccessMode::Write);
  return Code ? cannotWrite(Path, Code.message()) : Error::success();
}

static Error writeAll(StringRef Path, raw_fd_ostream &Out,
                      function_ref<Error(raw_ostream &)> Write) {
  Error Failure = Write(Out);
  Out.flush();
  const std::error_code Code = Out.error();
  Out.clear_error();
  if (Failure || !Code)
    return Failure;
  return cannotWrite(Path, Code.message());
}

Error writeOutput(StringRef Path, function_ref<Error(raw_ostream &)> Write) {
  if (Path == "-")
    return writeAll(Path, outs(), Write);
  const std::optional<std::string> File = replaceableFile(Path);
  if (!File) {
    std::error_code Code;
    raw_fd_ostream Out(Path, Code, sys::fs::OF_Append);
    return Code ? cannotWrite(Path, Code.message()) : writeAll(Path, Out, Write);
  }

  Expected<sys::fs::TempFile> Temporary =
      sys::fs::TempFile::create(joinPath(sys::path::parent_path(*File), "ct-%%%%%%%%.tmp"));
  if (!Temporary)
    return cannotWrite(Path, toString(Temporary.takeError()));
  if (const ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(*File))
    sys::fs::setPermissions(Temporary->FD, *Old);
  raw_fd_ostream Out(Temporary->FD, /*shouldClose=*/false);
  if (Error Failure = writeAll(Path, Out, Write))
    return joinErrors(std::move(Failure), Temporary->discard());
  if (Error Failure = Temporary->keep(*File))
    return cannotWrite(Path, toString(std::move(Failure)));
  return Error::success();
}

} // namespace ct
