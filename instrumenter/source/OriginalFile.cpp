#include "instrumenter/source/OriginalFile.h"
#include "formats/support/Text.h"
#include "instrumenter/source/LineMarkers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <climits>

using namespace llvm;

namespace ct {

OriginalFile::OriginalFile(StringRef Path, StringRef Charset) {
  // #line may name a pipe or a device, which would never end.
  if (!sys::fs::is_regular_file(Path))
    return;
  ErrorOr<std::unique_ptr<MemoryBuffer>> Read = MemoryBuffer::getFile(Path);
  if (!Read)
    return;
  Buffer = std::move(*Read);
  Hash = xxh3_64bits(Buffer->getBuffer());
  // In Shift-JIS, GBK and Big5, a character may end in the byte of a backslash.
  if (std::optional<std::string> Utf8 = convertToUtf8(Buffer->getBuffer(), Charset))
    Buffer = MemoryBuffer::getMemBufferCopy(*Utf8);
  const StringRef Text = Buffer->getBuffer();
  Lines = LineIndex(Text);
  const auto AddToken = [&](const TextToken &Token) { Tokens.push_back(Token); };
  const auto AddComment = [&](StringRef Body, unsigned At) { Comments.push_back({Body, At}); };
  const auto AddDirective = [&](ArrayRef<TextToken> Directive) {
    Sections.push_back({unsigned(Tokens.size()), Lines.lineOf(Directive.back().end()) + 1});
    if (const std::optional<LineMarker> Marker = parseLineMarker(Directive))
      Renumberings.push_back({Sections.back().FirstLine, Marker->Line,
                              Marker->Path.empty() ? Renumberings.back().Path : Marker->Path});
    DeclaresSystemHeader |=
        directiveName(Directive) == "pragma" && Directive.back().Text == "system_header";
  };
  scanText(Text, {AddToken, AddDirective, AddComment});
}

unsigned OriginalFile::firstTokenFrom(unsigned Line) const {
  const auto Before = [&](const TextToken &Token) { return Lines.lineOf(Token.Offset) < Line; };
  return partition_point(Tokens, Before) - Tokens.begin();
}

const OriginalFile::Section &OriginalFile::sectionAt(unsigned Line) const {
  const auto Begun = [&](const Section &S) { return S.FirstLine <= Line; };
  return partition_point(drop_begin(Sections), Begun)[-1];
}

unsigned OriginalFile::trueLine(StringRef Path, StringRef OwnPath, unsigned Number,
                                unsigned NotBefore) const {
  const auto Begun = [&](const Renumbering &R) { return R.FirstLine <= NotBefore; };
  const auto Current = partition_point(drop_begin(Renumberings), Begun) - 1;
  for (auto Run = Current; Run != Renumberings.end(); ++Run) {
    const unsigned Line = Run->FirstLine + Number - Run->Number;
    const unsigned End = Run + 1 == Renumberings.end() ? UINT_MAX : Run[1].FirstLine - 1;
    if ((Run->Path.empty() ? OwnPath : StringRef(Run->Path)) == Path && Number >= Run->Number &&
        Line >= NotBefore && Line < End)
      return Line;
  }
  // The #line that seemed to end this run was in a branch of an #if that was not taken.
  return Number >= Current->Number ? Current->FirstLine + Number - Current->Number : Number;
}

} // namespace ct
