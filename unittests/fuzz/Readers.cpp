// libFuzzer's way into each reader of files that come from outside. scripts/fuzz.sh builds it, and
// CT_FUZZ names the reader.
#include "analyzer/postmortem/PostMortem.h"
#include "formats/capture/CaptureReader.h"
#include "formats/capture/Frame.h"
#include "formats/capture/TagListing.h"
#include "formats/configuration/NameMap.h"
#include "formats/configuration/WrapMap.h"
#include "llvm/ADT/StringSwitch.h"
#include <cstdlib>

using namespace llvm;
using namespace ct;

namespace {

/// Touches what it is given, so that the sanitizers see any stray pointer.
struct TouchingSink : CaptureSink {
  void counters(uint64_t, StringRef Test, ArrayRef<uint8_t> Bytes) override {
    Sum = checkOf(Test) + (Bytes.empty() ? 0 : Bytes.front() + Bytes.back());
  }
  void thread(uint64_t, StringRef Name) override { Sum = checkOf(Name); }
  void taskName(uint64_t, StringRef Name) override { Sum = checkOf(Name); }
  void module(StringRef Path, uint64_t) override { Sum = checkOf(Path); }
  void warning(StringRef Message) override { Sum = checkOf(Message); }
  volatile uint32_t Sum = 0;
} Sink;

void capture(StringRef Bytes) {
  auto File = MemoryBuffer::getMemBuffer(Bytes, "fuzz", false);
  if (holdsCapture(*File))
    consumeError(readCapture(*File, Sink));
}

/// Mends the checks first, or no changed frame would get past them.
void frames(StringRef Bytes) {
  std::vector<char> Mended(Bytes.begin(), Bytes.end());
  StringRef All(Mended.data(), Mended.size());
  for (size_t At = 0; auto Next = frameAt(All.substr(At)); At += Next->size()) {
    size_t Checked = Next->size() - sizeof(uint32_t);
    support::endian::write32(&Mended[At + Checked], checkOf(All.substr(At, Checked)),
                             Next->Format.order());
  }
  capture(All);
}

void dump(StringRef Bytes) {
  static std::unique_ptr<MemoryBuffer> Elf =
      cantFail(errorOrToExpected(MemoryBuffer::getFile(std::getenv("CT_FUZZ_ELF"))));
  // Files are mapped at aligned addresses, and LLVM's ELF reader counts on that.
  auto Dump = MemoryBuffer::getMemBufferCopy(Bytes);
  if (isMemoryDump(*Dump))
    consumeError(readMemoryDump(*Dump, *Elf, std::nullopt, Sink));
  else
    consumeError(readMemoryDump(*Dump, *Elf, 0x20000000, Sink));
}

void listing(StringRef Bytes) {
  if (looksLikeTagListing(Bytes))
    consumeError(readTagListing(*MemoryBuffer::getMemBuffer(Bytes, "fuzz", false), Sink));
}

void map(StringRef Bytes) {
  consumeError(parseWrapMap(Bytes, "fuzz").takeError());
  consumeError(parseNameMap(Bytes, "fuzz").takeError());
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  using Reader = void (*)(StringRef);
  static const Reader Read = StringSwitch<Reader>(std::getenv("CT_FUZZ"))
                                 .Case("capture", capture)
                                 .Case("frames", frames)
                                 .Case("dump", dump)
                                 .Case("listing", listing)
                                 .Case("map", map);
  Read(StringRef(reinterpret_cast<const char *>(Data), Size));
  return 0;
}
