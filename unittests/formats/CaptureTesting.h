// Makes captures with the real runtime, and notes down what the reader delivers.
#ifndef CT_UNITTESTS_FORMATS_CAPTURETESTING_H
#define CT_UNITTESTS_FORMATS_CAPTURETESTING_H

#include "formats/capture/CaptureReader.h"
#include "formats/support/Files.h"
#include "runtime/include/ct_tags.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "gmock/gmock.h"
#include <map>
#include <utility>

namespace ct::test {

/// The calls are those of unittests/runtime/scripted_target.c.
inline std::string runScript(llvm::StringRef Script, llvm::StringRef Target = "scripted-target") {
  llvm::SmallString<128> In, Out;
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("script", "txt", In));
  EXPECT_FALSE(llvm::sys::fs::createTemporaryFile("capture", "ctc", Out));
  llvm::FileRemover RemoveIn(In), RemoveOut(Out);
  llvm::cantFail(writeFile(In, Script));
  std::string Program = joinPath(CT_TARGETS_DIR, Target);
  EXPECT_EQ(llvm::sys::ExecuteAndWait(Program, {Program}, std::nullopt,
                                      {In.str(), Out.str(), std::nullopt}),
            0);
  return llvm::cantFail(readFile(Out));
}

struct SentEvent {
  uint32_t Tag = 0;
  std::vector<uint64_t> Data;
  uint64_t Time = 0;
  bool operator==(const SentEvent &) const = default;
  friend void PrintTo(const SentEvent &E, std::ostream *Out) {
    *Out << std::hex << E.Tag << std::dec << testing::PrintToString(E.Data) << " at " << E.Time;
  }
};

/// The two units of the scripted target.
constexpr uint64_t CountUnit = 0xc, BitUnit = 0xb;

struct Delivered : CaptureSink {
  void beginRun(const RunInfo &Info) override { Runs.push_back(Info); }
  void counters(uint64_t Stamp, llvm::StringRef Test, llvm::ArrayRef<uint8_t> Bytes) override {
    for (size_t I = 0; I < Bytes.size() * 8; ++I)
      if (Stamp == BitUnit && Bytes[I / 8] >> I % 8 & 1)
        ++Hits[Test.str() + " bit " + std::to_string(I)];
    for (size_t I = 0; I < Bytes.size() / 4 && Stamp == CountUnit; ++I)
      if (uint32_t Count = llvm::support::endian::read32(
              &Bytes[4 * I],
              Runs.back().BigEndian ? llvm::endianness::big : llvm::endianness::little))
        Hits[Test.str() + " count " + std::to_string(I)] += Count;
  }
  bool mayHoldCount(uint64_t Stamp, uint32_t) override { return Stamp == CountUnit; }
  void dataTag(uint64_t Value) override { Data.push_back(Value); }
  void controlTag(uint32_t Tag, uint64_t Time, uint64_t) override {
    Events.push_back({Tag, std::exchange(Data, {}), Time});
    Threads.push_back(Thread);
  }
  void thread(uint64_t, llvm::StringRef Name) override { Thread = Name; }
  void taskName(uint64_t Id, llvm::StringRef Name) override { Names[Id] = Name; }
  void lostEvents(uint64_t Count) override {
    LostBefore[Events.size()] += Count;
    UncountedLosses += !Count;
  }
  void warning(llvm::StringRef Message) override { Warnings.push_back(Message.str()); }

  std::vector<RunInfo> Runs;
  std::map<std::string, uint64_t> Hits; ///< By "TEST count N" or "TEST bit N".
  std::vector<SentEvent> Events;
  std::vector<std::string> Threads; ///< Of each event.
  std::map<uint64_t, std::string> Names;
  std::map<size_t, uint64_t> LostBefore; ///< By the index of the next event.
  size_t UncountedLosses = 0;
  std::vector<std::string> Warnings;
  std::string Failure;

private:
  std::vector<uint64_t> Data;
  std::string Thread;
};

inline llvm::Error readInto(llvm::StringRef Capture, CaptureSink &Sink) {
  return readCapture(*llvm::MemoryBuffer::getMemBuffer(Capture, "run", false), Sink);
}

inline Delivered deliver(llvm::StringRef Capture) {
  Delivered Result;
  Result.Failure = toString(readInto(Capture, Result));
  return Result;
}

} // namespace ct::test

#endif
