// Marks the C and C++ that we write, so that it is never instrumented and may be overwritten.
#ifndef CT_INSTRUMENTER_DRIVER_GENERATEDTEXT_H
#define CT_INSTRUMENTER_DRIVER_GENERATEDTEXT_H

#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace ct {

// At the end, because compilers take the file's name from a line marker on the first line.
constexpr llvm::StringLiteral GeneratedMark = "\n/* Written by ct-instrument. Do not edit. */\n";

inline std::string markedAsGenerated(std::string Text) { return Text += GeneratedMark; }

inline bool isGeneratedFile(llvm::StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, false, /*RequiresNullTerminator=*/false);
  return File && (*File)->getBuffer().ends_with(GeneratedMark);
}

} // namespace ct

#endif
