// Numbers and times as people write them, in any file or option.
#ifndef CT_FORMATS_SUPPORT_NUMBERS_H
#define CT_FORMATS_SUPPORT_NUMBERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <limits>
#include <optional>

namespace ct {

/// Decimal, or hex after 0x, with or without C's suffixes. A leading zero is padding, not octal.
std::optional<uint64_t> parseNumber(llvm::StringRef Text, uint64_t Most = UINT64_MAX);

/// The same with a sign, in two's complement.
std::optional<uint64_t> parseSignedNumber(llvm::StringRef Text);

/// Returns whether `Text` is a number that fits `Value`.
template <typename T> bool parseNumberInto(llvm::StringRef Text, T &Value) {
  const std::optional<uint64_t> Number = parseNumber(Text, std::numeric_limits<T>::max());
  Value = static_cast<T>(Number.value_or(Value));
  return Number.has_value();
}

/// Such as "64 MHz". The first unit that fits counts.
std::optional<double> parseWithUnit(llvm::StringRef Text,
                                    llvm::ArrayRef<std::pair<llvm::StringRef, double>> Units);

/// Bytes, as in "4096", "0x1000", "4K" or "1.5 KiB", rounded down. K is 1024.
std::optional<uint64_t> parseSize(llvm::StringRef Text);

constexpr int FinestDecimals = 12;

struct WrittenTime {
  long double Value = 0;
  int Decimals = 0;        ///< That are needed to hold it exactly.
  std::optional<int> Unit; ///< 3 for milliseconds, and so on.
};

/// A unit is a second over ten to the power that this gives.
std::optional<int> parseTimeUnit(llvm::StringRef Word);

/// Such as "1500", "0x5dc", "2.5ms" or "1,5e-3 s".
std::optional<WrittenTime> parseTime(llvm::StringRef Text);

} // namespace ct

#endif
