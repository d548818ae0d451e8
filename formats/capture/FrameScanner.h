// Finds the frames of a file, in binary or as text, among whatever else it holds.
#ifndef CT_FORMATS_CAPTURE_FRAMESCANNER_H
#define CT_FORMATS_CAPTURE_FRAMESCANNER_H

#include "formats/capture/Frame.h"
#include "llvm/Support/Allocator.h"
#include <string>
#include <vector>

namespace ct {

class FrameScanner {
public:
  explicit FrameScanner(llvm::StringRef Bytes);

  /// The next frame that passes its check. It lasts as long as the scanner and the bytes.
  std::optional<Frame> next();
  /// Passes over bytes that belong to no frame.
  void skip(size_t Count) { Offset += std::min(Count, Bytes.size() - Offset); }

  /// The places, as place() gives them, where the last call of next() passed over damage.
  llvm::ArrayRef<std::string> damage() const { return Damage; }
  /// Whether that call passed over anything at all.
  bool passedOverBytes() const { return PassedOver; }
  /// Where the last frame starts, to go after the file's name: ":LINE" or ": byte OFFSET".
  std::string place() { return placeOf(FrameOffset, FrameIsText); }
  bool isInText() const { return FrameIsText; }
  size_t offset() const { return Offset; }

private:
  std::optional<Frame> binaryFrame();
  std::optional<Frame> textFrame();
  void noteDamage(bool IsText);
  std::string placeOf(size_t At, bool IsText);

  std::string Utf8; ///< For a log that was saved as UTF-16.
  llvm::StringRef Bytes;
  size_t Offset = 0, FrameOffset = 0;
  bool FrameIsText = false, PassedOver = false;
  size_t CountedTo = 0, Line = 1;
  /// Bytes that may still be checked in vain, so that false headers cannot take quadratic time.
  size_t Patience;
  std::vector<std::string> Damage;
  llvm::BumpPtrAllocator Decoded;
};

/// Whether `Bytes` starts as a frame of this version does, as far as it goes.
bool startsLikeFrame(llvm::StringRef Bytes);

} // namespace ct

#endif
