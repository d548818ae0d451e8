#include "formats/capture/FrameScanner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

using namespace llvm;

namespace ct {

constexpr StringLiteral TextOpen = CT_TEXT_OPEN;
constexpr size_t ShortFrameBytes = 64;

bool startsLikeFrame(StringRef Bytes) {
  return !Bytes.empty() && uint8_t(Bytes[0]) == CT_FRAME_SYNC &&
         (Bytes.size() < 2 || WireFormat{uint8_t(Bytes[1])}.version() == CT_FORMAT_VERSION);
}

/// The bytes to a letter, if a line of text opens here, or else 0. UTF-16 is told by each line and
/// not by a byte order mark: noise makes one, and a log that starts late has none.
static size_t letterWidthAt(StringRef Bytes) {
  if (Bytes.starts_with(TextOpen))
    return 1;
  for (size_t I = 0; I < 2 * TextOpen.size(); ++I)
    if (I == Bytes.size() || Bytes[I] != (I % 2 ? 0 : TextOpen[I / 2]))
      return 0;
  return 2;
}

FramePlace FrameScanner::placeOf(size_t At, bool IsText) {
  if (!IsText)
    return {false, At};
  Line += Bytes.slice(CountedTo, At).count('\n');
  CountedTo = At;
  return {true, Line};
}

void FrameScanner::noteDamage(bool IsText) {
  // A broken binary frame may hold false headers, which are no news.
  if (Damage.size() < (IsText ? MostDamageInARow : 1))
    Damage.push_back(placeOf(Offset, IsText));
}

/// Among lines of text, what looks like the start of a binary frame is noise.
void FrameScanner::forgetNoise() {
  if (Last.IsText && !SawBinary)
    erase_if(Damage, [](FramePlace At) { return !At.IsText; });
}

std::optional<Frame> FrameScanner::binaryFrame() {
  StringRef Rest = Bytes.substr(Offset);
  std::optional<Frame> Found = frameAt(Rest);
  if (Found && Found->size() <= std::max(Patience, ShortFrameBytes)) {
    if (Found->passesCheck()) {
      Offset += Found->size();
      return Found;
    }
    Patience -= std::min(Patience, Found->size());
  }
  if (startsLikeFrame(Rest))
    noteDamage(/*IsText=*/false);
  return std::nullopt;
}

std::optional<Frame> FrameScanner::textFrame(size_t Width) {
  auto IsDigit = [](char C) { return isAlnum(C) || C == '+' || C == '/' || C == '='; };
  std::string Digits;
  size_t End = Offset + Width * TextOpen.size();
  for (; End < Bytes.size() && IsDigit(Bytes[End]); End += Width)
    Digits += Bytes[End];
  std::vector<char> Binary;
  if (!errorToBool(decodeBase64(Digits, Binary))) {
    StringRef Candidate(Binary.data(), Binary.size());
    std::optional<Frame> Found = frameAt(Candidate);
    if (Found && Found->passesCheck()) {
      Offset = std::min(End, Bytes.size());
      return frameAt(Candidate.copy(Decoded));
    }
  }
  noteDamage(/*IsText=*/true);
  return std::nullopt;
}

std::optional<Frame> FrameScanner::next() {
  Damage.clear();
  PassedOver = false;
  for (; Offset < Bytes.size(); ++Offset) {
    size_t Start = Offset;
    size_t Width = Bytes[Offset] == TextOpen[0] ? letterWidthAt(Bytes.substr(Offset)) : 0;
    if (Width || uint8_t(Bytes[Offset]) == CT_FRAME_SYNC)
      if (std::optional<Frame> Found = Width ? textFrame(Width) : binaryFrame()) {
        Last = placeOf(Start, Width);
        SawBinary |= !Width;
        forgetNoise();
        return Found;
      }
    PassedOver = true;
  }
  forgetNoise();
  return std::nullopt;
}

} // namespace ct
