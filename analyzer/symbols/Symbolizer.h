// Gives names to the addresses in a backtrace.
#ifndef CT_ANALYZER_SYMBOLS_SYMBOLIZER_H
#define CT_ANALYZER_SYMBOLS_SYMBOLIZER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ct {

struct StackFrame {
  uint64_t Address = 0; ///< As the target sent it.
  std::string Function; ///< Demangled; empty if it is not known.
  std::string File;     ///< Empty without debug information.
  uint32_t Line = 0;
  bool Inlined = false;      ///< Into the next frame, which has the same address.
  bool AtDefinition = false; ///< The line is where the function is defined, not where it stood.
  bool InDoubt = false;      ///< It may not be the caller of the frame before it.
};

/// "run at app.c:12 (inlined)", or as much of that as is known, or the address.
std::string describe(const StackFrame &Frame);

class Symbolizer {
public:
  Symbolizer();
  Symbolizer(Symbolizer &&);
  Symbolizer &operator=(Symbolizer &&);
  ~Symbolizer();

  /// Adds an ELF file: the one that --elf names, with no bias, or one from CaptureSink::module.
  /// Where two cover an address, the later one counts.
  llvm::Error addModule(llvm::StringRef Path, uint64_t LoadBias);

  bool hasCode() const;
  /// Whether the byte before `Address` is in some module's code.
  bool returnsToCode(uint64_t Address) const;

  /// The frames of a backtrace, innermost first, with inlined ones and without the runtime's own.
  /// `Addresses` are return addresses, but for the first of a fault, which is the pc itself.
  std::vector<StackFrame> frames(llvm::ArrayRef<uint64_t> Addresses, bool IsFault);

private:
  struct State;
  std::unique_ptr<State> Self;
};

} // namespace ct

#endif
