// A capture that is written as it comes, so that it outlasts the server and can be read meanwhile.
#ifndef CT_ANALYZER_SERVER_CAPTUREFILE_H
#define CT_ANALYZER_SERVER_CAPTUREFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace ct {

/// An older file of its name is set aside until the end, and comes back if a write fails.
class CaptureFile {
public:
  explicit CaptureFile(llvm::StringRef Path) : Path(Path) {}
  CaptureFile(const CaptureFile &) = delete;
  CaptureFile &operator=(const CaptureFile &) = delete;
  ~CaptureFile();

  /// So that a wrong name shows now, and not when the target has begun to send.
  llvm::Error checkWritable() const;
  llvm::Error append(llvm::StringRef Bytes);
  bool isStarted() const { return Out.has_value(); }
  /// Gives the end of a message that says where the two files are, if there was an old one.
  std::string bringBackOld();

private:
  std::error_code open();
  llvm::Error giveUp(std::error_code Cause);

  std::string Path, Target, SetAside;
  std::optional<llvm::raw_fd_ostream> Out;
};

} // namespace ct

#endif
