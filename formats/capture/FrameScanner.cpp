#include "formats/capture/FrameScanner.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"

using namespace llvm;

namespace ct {

constexpr StringLiteral TextOpen = CT_TEXT_OPEN;
constexpr size_t MostDamageInARow = 100;
constexpr size_t ShortFrameBytes = 64;

bool startsLikeFrame(StringRef Bytes) {
  return !Bytes.empty() && uint8_t(Bytes[0]) == CT_FRAME_SYNC &&
         (Bytes.size() < 2 || WireFormat{uint8_t(Bytes[1])}.version() == CT_FORMAT_VERSION);
}

FrameScanner::FrameScanner(StringRef File)
    : Bytes(decodeText(File, Utf8)), Patience(4 * File.size() + (1 << 20)) {}

std::string FrameScanner::placeOf(size_t At, bool IsText) {
  if (!IsText)
    return ": byte " + utostr(At);
  Line += Bytes.slice(CountedTo, At).count('\n');
  CountedTo = At;
  return ":" + utostr(Line);
}

void FrameScanner::noteDamage(bool IsText) {
  // A broken binary frame may hold false headers, which are no news.
  if (Damage.size() < (IsText ? MostDamageInARow : 1))
    Damage.push_back(placeOf(Offset, IsText));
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

std::optional<Frame> FrameScanner::textFrame() {
  StringRef Rest = Bytes.substr(Offset + TextOpen.size());
  StringRef Digits =
      Rest.take_while([](char C) { return isAlnum(C) || C == '+' || C == '/' || C == '='; });
  std::vector<char> Binary;
  if (!errorToBool(decodeBase64(Digits, Binary))) {
    StringRef Candidate(Binary.data(), Binary.size());
    std::optional<Frame> Found = frameAt(Candidate);
    if (Found && Found->passesCheck()) {
      Offset += TextOpen.size() + Digits.size();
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
    bool IsText = Bytes[Offset] == TextOpen[0] && Bytes.substr(Offset).starts_with(TextOpen);
    if (IsText || uint8_t(Bytes[Offset]) == CT_FRAME_SYNC)
      if (std::optional<Frame> Found = IsText ? textFrame() : binaryFrame()) {
        FrameOffset = Start;
        FrameIsText = IsText;
        return Found;
      }
    PassedOver = true;
  }
  return std::nullopt;
}

} // namespace ct
