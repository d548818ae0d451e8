#include "analyzer/timeline/SpanLog.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include <array>

using namespace llvm;

namespace ct {

SpanLog::~SpanLog() {
  if (File >= 0)
    Failure = sys::Process::SafelyCloseFileDescriptor(File);
}

void SpanLog::add(uint32_t Lane, const TimelineSpan &Span) {
  const uint64_t Length = Span.End - Span.Begin;
  const std::array<uint64_t, 9> Fields{Lane,         Span.End - LastEnd, Length,
                                       Span.Time,    Span.Subject,       Span.Site,
                                       Span.WokenBy, Span.WokenAt,       Span.Flags};
  std::array<uint8_t, 10 * Fields.size()> Packed;
  uint8_t *End = Packed.data();
  for (uint64_t Field : Fields)
    End += encodeSLEB128(static_cast<int64_t>(Field), End);
  Block.insert(Block.end(), Packed.data(), End);
  LastEnd = Span.End;
  ++Spans;
  if (Block.size() < BlockBytes)
    return;
  if (!Failure)
    Failure = writeBlock();
  Block.clear();
}

std::error_code SpanLog::writeBlock() {
  if (File < 0) {
    SmallString<128> Path;
    if (std::error_code Code = sys::fs::createTemporaryFile("ct-timeline", "", File, Path))
      return Code;
    if (std::error_code Code = sys::fs::remove(Path))
      return Code;
  }
  raw_fd_ostream Out(File, /*shouldClose=*/false, /*unbuffered=*/true);
  Out.write(Block.data(), Block.size());
  Written.push_back(Block.size());
  const std::error_code Code = Out.error();
  Out.clear_error();
  return Code;
}

static void unpackSpans(const std::vector<char> &Block, uint64_t &LastEnd, SpanLog::Visitor Visit) {
  const auto *At = reinterpret_cast<const uint8_t *>(Block.data());
  const uint8_t *End = At + Block.size();
  const auto Next = [&] { return static_cast<uint64_t>(decodeSLEB128AndInc(At, End)); };
  while (At < End) {
    const uint32_t Lane = Next();
    TimelineSpan Span;
    Span.End = LastEnd += Next();
    Span.Begin = Span.End - Next();
    Span.Time = Next();
    Span.Subject = Next();
    Span.Site = Next();
    Span.WokenBy = Next();
    Span.WokenAt = Next();
    Span.Flags = Next();
    Visit(Lane, Span);
  }
}

Error SpanLog::replay(Visitor Visit) const {
  const auto Explain = [](const Twine &Reason) {
    return createStringError("cannot keep the timeline of a long run in a temporary file: " +
                             Reason + "; set TMPDIR to a folder that has room");
  };
  if (Failure)
    return Explain(Failure.message());
  uint64_t Offset = 0, End = 0;
  std::vector<char> Earlier;
  for (size_t Size : Written) {
    Earlier.resize(Size);
    Expected<size_t> Read =
        sys::fs::readNativeFileSlice(sys::fs::convertFDToNativeFile(File), Earlier, Offset);
    if (!Read || *Read != Size)
      return Explain(Read ? "it is cut short" : toString(Read.takeError()));
    unpackSpans(Earlier, End, Visit);
    Offset += Size;
  }
  unpackSpans(Block, End, Visit);
  return Error::success();
}

} // namespace ct
