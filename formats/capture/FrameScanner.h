// Finds the frames of a file, in binary or as text, among whatever else it holds.
#ifndef CT_FORMATS_CAPTURE_FRAMESCANNER_H
#define CT_FORMATS_CAPTURE_FRAMESCANNER_H

#include "formats/capture/Frame.h"
#include "llvm/Support/Allocator.h"
#include <string>
#include <vector>

namespace ct {

struct FramePlace {
  bool IsText = false;
  size_t Number = 0; ///< Of the line, or else of the byte.

  /// To go after the file's name: ":LINE" or ": byte OFFSET".
  std::string str() const { return (IsText ? ":" : ": byte ") + std::to_string(Number); }
};

class FrameScanner {
public:
  static constexpr size_t MostDamageInARow = 100;

  explicit FrameScanner(llvm::StringRef Bytes)
      : Bytes(Bytes), Patience(4 * Bytes.size() + (1 << 20)) {}

  /// The next frame that passes its check. It lasts as long as the scanner and the bytes.
  std::optional<Frame> next();
  /// Passes over bytes that belong to no frame.
  void skip(size_t Count) { Offset += std::min(Count, Bytes.size() - Offset); }

  /// Where the last call of next() passed over damage.
  llvm::ArrayRef<FramePlace> damage() const { return Damage; }
  /// Whether that call passed over anything at all.
  bool passedOverBytes() const { return PassedOver; }
  /// Where the last frame starts.
  FramePlace place() const { return Last; }
  size_t offset() const { return Offset; }

private:
  std::optional<Frame> binaryFrame();
  std::optional<Frame> textFrame(size_t Width);
  void noteDamage(bool IsText);
  FramePlace placeOf(size_t At, bool IsText);
  void forgetNoise();

  llvm::StringRef Bytes;
  size_t Offset = 0;
  FramePlace Last;
  bool PassedOver = false, SawBinary = false;
  size_t CountedTo = 0, Line = 1;
  /// Bytes that may still be checked in vain, so that false headers cannot take quadratic time.
  size_t Patience;
  std::vector<FramePlace> Damage;
  llvm::BumpPtrAllocator Decoded;
};

/// Whether `Bytes` starts as a frame of this version does, as far as it goes.
bool startsLikeFrame(llvm::StringRef Bytes);

} // namespace ct

#endif
