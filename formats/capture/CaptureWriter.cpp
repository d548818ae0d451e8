#include "formats/capture/CaptureWriter.h"
#include "formats/capture/Frame.h"
#include "runtime/src/ct_encode.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

using namespace llvm;

namespace ct {
namespace {

constexpr size_t BlockBytes = 16 << 10;

class CaptureWriter : public CaptureSink {
public:
  explicit CaptureWriter(raw_ostream &Out) : Out(Out) {}

  void beginRun(const RunInfo &Info) override {
    Frames.emplace(Out, WireFormat::of(Info.WordBytes, Info.BigEndian));
    Now = {};
    uint64_t Rate = std::llround(Info.TicksPerSecond);
    Now.Begin.flags = (Info.HasTimes ? CT_RUN_TIMED : 0) | (Info.HasStamps ? 0 : CT_RUN_NO_STAMPS) |
                      (Info.SeesWholeHeap ? CT_RUN_WHOLE_HEAP : 0) |
                      (Info.InheritsHeap ? CT_RUN_INHERITS_HEAP : 0) |
                      (Info.SendsToBus ? CT_RUN_SENDS_TO_BUS : 0);
    Now.Begin.hz_low = Lo_32(Rate);
    Now.Begin.hz_high = Hi_32(Rate);
    Frames->write(CT_FRAME_BEGIN, Now.Begin, "");
  }

  void endRun() override {
    flushBlock();
    Frames->write(CT_FRAME_END);
  }

  void unit(uint64_t Stamp, uint32_t FirstTag) override {
    Now.FirstTags[Stamp] = FirstTag;
    writeUnit(Stamp, "");
  }

  void counters(uint64_t Stamp, StringRef Test, ArrayRef<uint8_t> Bytes) override {
    if (Bytes.empty())
      return;
    if (Test != Now.Test) {
      Now.Test = Test;
      ++Now.Begin.dump;
      Frames->write(CT_FRAME_END);
      Frames->write(CT_FRAME_BEGIN, Now.Begin, Test);
    }
    // As if after a reset, so that the reader subtracts nothing.
    ++Now.Resets;
    writeUnit(Stamp, toStringRef(Bytes));
  }

  void testWithin(StringRef Outer, StringRef Inner) override {
    Frames->write(CT_FRAME_TEST_WITHIN, Outer.str() + '\0' + Inner.str());
  }

  void testWithoutReset(StringRef Test) override {
    Frames->write(CT_FRAME_TEST_WITHOUT_RESET, Test);
  }

  void totalsCost(const ct_totals_frame &Cost) override {
    Frames->write(CT_FRAME_TOTALS, Cost, "");
  }

  void dataTag(uint64_t Value) override { Now.Data.push_back(Value); }

  void controlTag(uint32_t Tag, uint64_t Time, uint64_t) override {
    if (Now.Block.size() >= BlockBytes)
      flushBlock();
    // A reader takes the time from a SYNC to its event for the runtime's own.
    const uint64_t Own = std::min<uint64_t>({std::exchange(Now.Own, 0), Time, CT_MAX_TICKS});
    if (Own || Now.Block.empty() || (Now.EndsWithSync && Time != Now.Time) || Time < Now.Time ||
        Time - Now.Time > CT_MAX_TICKS)
      sync(Time - Own, 0);
    Now.EndsWithSync = false;
    append(CT_EVENT_BYTES(Now.Data.size()), [&](uint8_t *At) {
      return ct_put_event(At, Time - Now.Time, Tag, Now.Data.data(), Now.Data.size());
    });
    Now.Time = Time;
    Now.Data.clear();
  }

  void stack(const ct_stack_frame &Found) override { Frames->write(CT_FRAME_STACK, Found, ""); }
  void probeCost(const ct_cost_frame &Cost) override { Frames->write(CT_FRAME_COST, Cost, ""); }
  void runtimeTook(uint64_t Ticks) override { Now.Own = Ticks; }

  void thread(uint64_t Id, StringRef Name) override {
    flushBlock();
    auto [Known, IsNew] = Now.Streams.try_emplace({Id, Name.str()}, Now.Streams.size() + 1);
    Now.Stream = Known->second;
    if (IsNew)
      Frames->write(CT_FRAME_THREAD, ct_thread_frame{Now.Stream, Lo_32(Id), Hi_32(Id)}, Name);
  }

  void taskName(uint64_t Id, StringRef Name) override {
    flushBlock();
    Frames->write(CT_FRAME_TASK_NAME, ct_task_name_frame{Lo_32(Id), Hi_32(Id), Now.NextBlocks[0]},
                  Name);
  }

  void kept(const ct_kept_frame &Given, StringRef Name) override {
    flushBlock();
    ct_kept_frame Kept = Given;
    Kept.stream = Now.Stream;
    Kept.block = Now.NextBlocks[Now.Stream];
    Frames->write(CT_FRAME_KEPT, Kept, Name);
  }

  void module(StringRef Path, uint64_t LoadBias) override {
    Frames->write(CT_FRAME_MODULE, ct_module_frame{Lo_32(LoadBias), Hi_32(LoadBias)}, Path);
  }

  void lostEvents(uint64_t Count) override {
    // A block number that is left out stands for a loss of unknown size.
    if (!Count) {
      flushBlock();
      ++Now.NextBlocks[Now.Stream];
    }
    sync(Now.Time, isUInt<32>(Count) ? Count : 0);
    if (_ct_tag_t Wide = Count; !isUInt<32>(Count))
      append(CT_EVENT_BYTES(1),
             [&](uint8_t *At) { return ct_put_event(At, 0, CT_TAG_LOST, &Wide, 1); });
  }

  void mayLackTime() override { Frames->write(CT_FRAME_MAY_LACK_TIME); }
  void cutShort() override { Frames->write(CT_FRAME_CUT_SHORT); }
  void warning(StringRef Message) override { Frames->write(CT_FRAME_WARNING, Message); }
  void caveat(StringRef Message) override { Frames->write(CT_FRAME_CAVEAT, Message); }

private:
  void writeUnit(uint64_t Stamp, StringRef Counters) {
    Frames->writeUnit({.stamp_low = Lo_32(Stamp),
                       .stamp_high = Hi_32(Stamp),
                       .first_tag = Now.FirstTags[Stamp],
                       .dump = Now.Begin.dump,
                       .resets = Now.Resets},
                      Counters);
  }

  template <typename Encoder> void append(size_t MostBytes, Encoder Put) {
    size_t Used = Now.Block.size();
    Now.Block.resize(Used + MostBytes);
    Now.Block.resize(Put(Now.Block.data() + Used) - Now.Block.data());
  }

  /// Each block of a thread takes the next place in the order, which keeps them as they came.
  void sync(uint64_t Time, uint32_t Lost) {
    bool NeedsOrder = Now.Block.empty() && Now.Stream;
    append(2 * CT_SYNC_BYTES + CT_ORDER_BYTES, [&](uint8_t *At) {
      ct_coder Coder;
      if (NeedsOrder) {
        At = ct_put_sync(At, &Coder, Hi_32(Time), Lo_32(Time), 0);
        At = ct_put_order(At, &Coder, Now.Order++);
      }
      return ct_put_sync(At, &Coder, Hi_32(Time), Lo_32(Time), Lost);
    });
    Now.EndsWithSync = true;
    Now.Time = Time;
  }

  void flushBlock() {
    if (Now.Block.empty())
      return;
    Frames->write(CT_FRAME_EVENTS, ct_events_frame{Now.Stream, Now.NextBlocks[Now.Stream]++},
                  toStringRef(ArrayRef(Now.Block)));
    Now.Block.clear();
  }

  struct RunState {
    ct_begin_frame Begin = {};
    std::string Test;
    uint32_t Resets = 0, Stream = 0;
    uint64_t Time = 0, Order = 0;
    uint64_t Own = 0; ///< What the runtime took before the next event.
    bool EndsWithSync = false;
    std::map<uint64_t, uint32_t> FirstTags;
    std::map<std::pair<uint64_t, std::string>, uint32_t> Streams;
    std::map<uint32_t, uint32_t> NextBlocks;
    std::vector<_ct_tag_t> Data;
    std::vector<uint8_t> Block;
  };

  raw_ostream &Out;
  std::optional<FrameWriter> Frames;
  RunState Now;
};

} // namespace

std::unique_ptr<CaptureSink> createCaptureWriter(raw_ostream &Out) {
  return std::make_unique<CaptureWriter>(Out);
}

} // namespace ct
