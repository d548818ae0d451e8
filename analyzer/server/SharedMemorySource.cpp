#include "analyzer/server/ByteSource.h"
#include "runtime/include/ct_shared.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>
#include <atomic>
#include <thread>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace ct {
namespace {

constexpr size_t NewRingBytes = sizeof(ct_shared) + (4 << 20);

class SharedMemorySource : public ByteSource {
public:
  SharedMemorySource(std::string Path, int File, uint64_t Offset)
      : Path(std::move(Path)), File(File), Offset(Offset) {}
  ~SharedMemorySource() override { fs::closeFile(File); }

  std::string name() const override { return Path; }

  /// Maps the header and `Size` bytes after it. A device has no size to check against.
  Error map(uint64_t Size) {
    uint64_t End = Offset + sizeof(ct_shared) + Size;
    fs::file_status Status;
    if (!fs::status(File, Status) && fs::is_regular_file(Status) && Status.getSize() < End)
      return createStringError(Path + " ends before the ring does; check --offset");
    uint64_t Start = alignDown(Offset, fs::mapped_file_region::alignment());
    std::error_code Failure;
    Mapping = {File, fs::mapped_file_region::readwrite, size_t(End - Start), Start, Failure};
    if (Failure)
      return createStringError("cannot map " + Path + ": " + Failure.message());
    Ring = reinterpret_cast<ct_shared *>(Mapping.data() + (Offset - Start));
    RingSize = uint32_t(Size);
    return Error::success();
  }

  /// Makes a ring in a new file, or reopens one that an earlier run has used up.
  void prepare(bool IsNew) {
    if (IsNew)
      ct_shared_open(Ring, NewRingBytes);
    else if (Ring->closed && Ring->read == Ring->written && hasMagic())
      Ring->closed = 0;
  }

  Expected<std::optional<size_t>> read(MutableArrayRef<char> Buffer,
                                       std::chrono::milliseconds Patience) override {
    constexpr std::chrono::milliseconds Nap(1);
    for (; Patience >= Nap; Patience -= Nap) {
      Expected<std::optional<size_t>> Length = hasMagic() ? drain(Buffer) : size_t(0);
      if (!Length || *Length != size_t(0))
        return Length;
      std::this_thread::sleep_for(Nap);
    }
    return 0;
  }

private:
  bool hasMagic() const { return convert(Ring->magic) == CT_SHARED_MAGIC; }

  /// Between the target's byte order and ours.
  uint32_t convert(uint32_t Word) const {
    return Ring->magic == CT_SHARED_MAGIC ? Word : byteswap(Word);
  }

  Expected<std::optional<size_t>> drain(MutableArrayRef<char> Buffer) {
    std::atomic_thread_fence(std::memory_order_acquire);
    uint32_t Size = convert(Ring->size);
    if (!has_single_bit(Size))
      return damaged();
    if (Size != RingSize)
      if (Error Failure = map(Size))
        return Failure;
    bool Closed = Ring->closed;
    std::atomic_thread_fence(std::memory_order_acquire);
    uint32_t Read = convert(Ring->read), Waiting = convert(Ring->written) - Read;
    std::atomic_thread_fence(std::memory_order_acquire);
    if (Waiting > Size)
      return damaged();
    if (Waiting == 0)
      return Closed ? std::nullopt : std::optional<size_t>(0);
    uint32_t Start = Read % Size;
    size_t Length = std::min<size_t>({Waiting, Size - Start, Buffer.size()});
    std::copy_n(reinterpret_cast<const char *>(Ring + 1) + Start, Length, Buffer.data());
    std::atomic_thread_fence(std::memory_order_release);
    Ring->read = convert(Read + uint32_t(Length));
    return Length;
  }

  Error damaged() const {
    return createStringError("the ring in " + Path + " is damaged; it takes one writer and one " +
                             "server at a time");
  }

  std::string Path;
  int File;
  uint64_t Offset;
  fs::mapped_file_region Mapping;
  ct_shared *Ring = nullptr;
  uint32_t RingSize = 0;
};

} // namespace

OpenedSource openSharedMemory(StringRef Path, uint64_t Offset) {
  if (Offset % alignof(ct_shared) || Offset > uint64_t(INT64_MAX))
    return createStringError("--offset must be a multiple of 4 that lies in the file");
  bool IsNew = !fs::exists(Path);
  int File = -1;
  std::error_code Failure = fs::openFileForReadWrite(
      Path, File, IsNew ? fs::CD_CreateNew : fs::CD_OpenExisting, fs::OF_None, 0600);
  if (!Failure && IsNew)
    Failure = fs::resize_file(File, Offset + NewRingBytes);
  if (Failure)
    return createStringError("cannot open " + Path + ": " + Failure.message());
  auto Source = std::make_unique<SharedMemorySource>(Path.str(), File, Offset);
  if (Error Unmapped = Source->map(0))
    return Unmapped;
  Source->prepare(IsNew);
  return Source;
}

} // namespace ct
