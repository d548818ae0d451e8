// The macros that a compiler defines by itself.
#ifndef CT_INSTRUMENTER_TOOLCHAIN_PREDEFINEDMACROS_H
#define CT_INSTRUMENTER_TOOLCHAIN_PREDEFINEDMACROS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace ct {

class PredefinedMacros {
public:
  /// `Definitions` is what `-dM -E` printed, and must outlive this object.
  explicit PredefinedMacros(llvm::StringRef Definitions) {
    for (llvm::StringRef Line : llvm::split(Definitions, '\n'))
      if (Line.consume_front("#define "))
        Values.insert(Line.rtrim().split(' '));
  }
  bool has(llvm::StringRef Name) const { return Values.contains(Name); }
  llvm::StringRef text(llvm::StringRef Name) const { return Values.lookup(Name); }
  /// 0 if it is not defined.
  unsigned number(llvm::StringRef Name) const {
    unsigned Value = 0;
    return text(Name).rtrim('L').getAsInteger(0, Value) ? 0 : Value;
  }
  bool isBigEndian() const { return text("__BYTE_ORDER__") == "__ORDER_BIG_ENDIAN__"; }
  bool is64Bit() const { return number("__SIZEOF_POINTER__") == 8; }

private:
  llvm::StringMap<llvm::StringRef> Values;
};

} // namespace ct

#endif
