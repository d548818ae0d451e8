// The rows of --calls=totals, as runtime/include/ct_totals.h lays them out.
#ifndef CT_FORMATS_CAPTURE_FUNCTIONTOTALS_H
#define CT_FORMATS_CAPTURE_FUNCTIONTOTALS_H

#include "llvm/ADT/ArrayRef.h"
#include <cstdint>

namespace ct {

struct FunctionTotals {
  enum Doubt : uint8_t {
    CallsSaturated = 1,
    LongestSaturated = 2,
    LacksTime = 4,
    RecursionUnclear = 8,
    Damaged = 16 ///< It holds what no probe writes, so its times are left out.
  };
  uint64_t Calls = 0;
  int64_t Self = 0, Total = 0; ///< In ticks, without the probes' cost, and so perhaps below zero.
  uint64_t Longest = 0;        ///< 0 until a call has returned.
  uint8_t Doubts = 0;

  void add(const FunctionTotals &More);
  /// What this adds to an earlier reading of the same row.
  FunctionTotals since(const FunctionTotals &Earlier) const;
  bool operator==(const FunctionTotals &) const = default;

  /// `Row` has CT_TOTALS_ROW_BYTES.
  static FunctionTotals decode(llvm::ArrayRef<uint8_t> Row, bool BigEndian);
  void encode(llvm::MutableArrayRef<uint8_t> Row, bool BigEndian) const;
};

} // namespace ct

#endif
