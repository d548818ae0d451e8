// The ways by which a target's stream reaches ct-server.
#ifndef CT_ANALYZER_SERVER_BYTESOURCE_H
#define CT_ANALYZER_SERVER_BYTESOURCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ct {

class ByteSource {
public:
  virtual ~ByteSource() = default;

  /// Where the bytes come from, for a message.
  virtual std::string name() const = 0;

  /// Fills the start of `Buffer` and gives the length: 0 if nothing came within `Patience` or a
  /// signal arrived, and nothing once the stream has ended.
  virtual llvm::Expected<std::optional<size_t>> read(llvm::MutableArrayRef<char> Buffer,
                                                     std::chrono::milliseconds Patience) = 0;

  /// What the user should know of the stream, once it is over.
  virtual std::vector<std::string> warnings(bool /*SawFrames*/) const { return {}; }
};

class Connection : public ByteSource {
public:
  /// Returns false if the other side has gone.
  virtual bool write(llvm::StringRef Bytes) = 0;
};

using OpenedSource = llvm::Expected<std::unique_ptr<ByteSource>>;

/// Sets the device to raw bytes, 8N1, without flow control.
OpenedSource openSerial(llvm::StringRef Device, unsigned Baud);

/// A named pipe, which is made if it is missing, or "-" for standard input.
OpenedSource openPipe(llvm::StringRef Path);

/// Takes one connection on [ADDRESS:]PORT. The address is loopback unless it is given.
OpenedSource listenOnTcp(llvm::StringRef Where);

/// Connects to a debug server or emulator on [ADDRESS:]PORT.
llvm::Expected<std::unique_ptr<Connection>> connectToTcp(llvm::StringRef Where);

/// Drains the ring of runtime/include/ct_shared.h that lies at `Offset` in a file or device. A
/// missing file is made, with an empty ring.
OpenedSource openSharedMemory(llvm::StringRef Path, uint64_t Offset);

} // namespace ct

#endif
