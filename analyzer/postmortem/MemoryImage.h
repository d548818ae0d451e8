// Bytes by address, from the files in which debuggers and programmers save memory.
#ifndef CT_ANALYZER_POSTMORTEM_MEMORYIMAGE_H
#define CT_ANALYZER_POSTMORTEM_MEMORYIMAGE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <map>
#include <optional>
#include <string>

namespace ct {

class MemoryImage {
public:
  /// The bytes must outlive the image. Returns false, and adds nothing, if they overlap others.
  bool add(uint64_t Address, llvm::StringRef Bytes);
  bool addCopy(uint64_t Address, llvm::StringRef Bytes) { return add(Address, Bytes.copy(Copies)); }

  /// Nothing unless every byte is there.
  std::optional<std::string> read(uint64_t Address, uint64_t Size) const;
  const std::map<uint64_t, llvm::StringRef> &pieces() const { return Pieces; }

private:
  std::map<uint64_t, llvm::StringRef> Pieces;
  llvm::BumpPtrAllocator Copies;
};

/// Whether `Bytes` is an ELF file, Intel HEX or S-records, all of which give their own addresses.
bool givesAddresses(llvm::StringRef Bytes);

/// Reads one of those; an ELF file must be a core file. The image may point into `File`.
llvm::Expected<MemoryImage> readMemoryImage(llvm::MemoryBufferRef File);

} // namespace ct

#endif
