#include "analyzer/server/CaptureFile.h"
#include "formats/support/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <utility>

using namespace llvm;

namespace ct {

static std::string nameBeside(StringRef File, StringRef Kind) {
  return (File + "." + Twine(sys::Process::getProcessId()) + "." + Kind).str();
}

CaptureFile::~CaptureFile() {
  if (!SetAside.empty())
    sys::fs::remove(SetAside);
}

Error CaptureFile::checkWritable() const {
  if (Error Failure = checkReplaceable(Path))
    return Failure;
  const StringRef Folder = sys::path::has_parent_path(Path) ? sys::path::parent_path(Path) : ".";
  const std::error_code Cause =
      sys::fs::is_directory(Path)
          ? std::make_error_code(std::errc::is_a_directory)
          : sys::fs::access(sys::fs::exists(Path) ? Path : Folder, sys::fs::AccessMode::Write);
  return Cause ? createStringError("cannot write " + Path + ": " + Cause.message())
               : Error::success();
}

std::error_code CaptureFile::open() {
  Target = Path == "-" ? "" : replaceableFile(Path).value_or("");
  if (!Target.empty() && !sys::fs::rename(Target, nameBeside(Target, "old")))
    SetAside = nameBeside(Target, "old");
  std::error_code Cause;
  Out.emplace(Path, Cause, Target.empty() ? sys::fs::OF_Append : sys::fs::OF_None);
  if (const ErrorOr<sys::fs::perms> Old = sys::fs::getPermissions(SetAside); Old && !Cause)
    sys::fs::setPermissions(Target, *Old);
  return Cause;
}

std::string CaptureFile::bringBackOld() {
  if (SetAside.empty())
    return "";
  std::string Remark;
  const std::string Partial = nameBeside(Target, "partial"), Old = std::exchange(SetAside, "");
  if (uint64_t Size = 0;
      !sys::fs::file_size(Target, Size) && Size && !sys::fs::rename(Target, Partial))
    Remark = "; what came is in " + Partial;
  return Remark + "; the old file is " + (sys::fs::rename(Old, Target) ? Old : "kept");
}

Error CaptureFile::giveUp(std::error_code Cause) {
  return createStringError("cannot write " + Path + ": " + Cause.message() + bringBackOld());
}

Error CaptureFile::append(StringRef Bytes) {
  if (const std::error_code Cause = Out ? std::error_code() : open())
    return giveUp(Cause);
  (*Out << Bytes).flush();
  const std::error_code Cause = Out->error();
  Out->clear_error();
  return Cause ? giveUp(Cause) : Error::success();
}

} // namespace ct
