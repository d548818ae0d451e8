// Every span of a capture, packed, to be gone over once it is known which of them matter.
#ifndef CT_ANALYZER_TIMELINE_SPANLOG_H
#define CT_ANALYZER_TIMELINE_SPANLOG_H

#include "analyzer/timeline/Timeline.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace ct {

/// Holds one block in memory. Earlier blocks are in a temporary file, which has no name.
class SpanLog {
public:
  explicit SpanLog(size_t BlockBytes = 4 << 20) : BlockBytes(BlockBytes) {}
  SpanLog(const SpanLog &) = delete;
  ~SpanLog();

  /// `Span` is a single one.
  void add(uint32_t Lane, const TimelineSpan &Span);
  uint64_t size() const { return Spans; }

  using Visitor = llvm::function_ref<void(uint32_t Lane, TimelineSpan &Span)>;
  /// In the order of add(). Fails if the file could not be written or read.
  llvm::Error replay(Visitor Visit) const;

private:
  std::error_code writeBlock();

  size_t BlockBytes;
  std::vector<char> Block;
  std::vector<size_t> Written; ///< The size of each block in the file.
  uint64_t Spans = 0, LastEnd = 0;
  int File = -1;
  std::error_code Failure;
};

} // namespace ct

#endif
