// Keeps a mapped file from becoming resident as it is read.
#ifndef CT_FORMATS_CAPTURE_PAGERELEASER_H
#define CT_FORMATS_CAPTURE_PAGERELEASER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/mman.h>

namespace ct {

class PageReleaser {
public:
  static constexpr size_t MostResident = 16 << 20;

  explicit PageReleaser(llvm::MemoryBuffer &File) : File(File) {}

  void read(size_t Bytes) {
    if ((Resident += Bytes) < MostResident)
      return;
    Resident = 0;
    // Not dontNeedIfMmap: it calls posix_madvise, which does nothing in glibc.
    if (File.getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      madvise(const_cast<char *>(File.getBufferStart()), File.getBufferSize(), MADV_DONTNEED);
  }

private:
  llvm::MemoryBuffer &File;
  size_t Resident = 0;
};

/// Searches a file of any size for something short, a part at a time.
inline bool anyPartOf(llvm::MemoryBuffer &File, llvm::function_ref<bool(llvm::StringRef)> Holds) {
  constexpr size_t Step = PageReleaser::MostResident, Overlap = 1 << 20;
  PageReleaser Pages(File);
  for (size_t At = 0; At < File.getBufferSize(); At += Step) {
    if (Holds(File.getBuffer().substr(At, Step + Overlap)))
      return true;
    Pages.read(Step);
  }
  return false;
}

} // namespace ct

#endif
