// The two forms of trace that Perfetto reads.
#ifndef CT_ANALYZER_TRACE_PERFETTO_H
#define CT_ANALYZER_TRACE_PERFETTO_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdint>
#include <memory>

namespace ct {

/// Times are in nanoseconds and do not go back on a track. Tracks are numbered from 1, in the order
/// in which they are added.
class PerfettoWriter {
public:
  virtual ~PerfettoWriter() = default;

  /// Renames a track of slices that is there already.
  virtual void addTrack(uint32_t Track, llvm::StringRef Name, bool CountsBytes) = 0;
  virtual void begin(uint32_t Track, uint64_t Time, llvm::StringRef Name) = 0;
  virtual void end(uint32_t Track, uint64_t Time) = 0;
  virtual void instant(uint32_t Track, uint64_t Time, llvm::StringRef Name) = 0;
  virtual void count(uint32_t Track, uint64_t Time, uint64_t Bytes) = 0;
  virtual void finish() {}
};

std::unique_ptr<PerfettoWriter> makePerfettoJson(llvm::raw_ostream &Out);
std::unique_ptr<PerfettoWriter> makePerfettoProtobuf(llvm::raw_ostream &Out);

} // namespace ct

#endif
