// Lets one process at a time work on something.
#ifndef CT_FORMATS_SUPPORT_FILELOCK_H
#define CT_FORMATS_SUPPORT_FILELOCK_H

#include "formats/support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace ct {

/// Runs `Work` while holding the lock of `Folder`, which is made if need be. The system releases
/// the lock of a process that dies.
inline llvm::Error withLockedFolder(llvm::StringRef Folder,
                                    llvm::function_ref<llvm::Error()> Work) {
  std::error_code Code = llvm::sys::fs::create_directories(Folder, true, llvm::sys::fs::all_all);
  if (Code)
    return errorIn(Folder, "cannot make this folder: " + Code.message());
  llvm::raw_fd_ostream File(joinPath(Folder, "lock"), Code, llvm::sys::fs::OF_Append);
  if (Code)
    return errorIn(Folder, "cannot write to this folder: " + Code.message());
  llvm::Expected<llvm::sys::fs::FileLocker> Lock = File.lock();
  if (!Lock)
    return errorIn(Folder, "cannot lock this folder: " + llvm::toString(Lock.takeError()));
  return Work();
}

} // namespace ct

#endif
