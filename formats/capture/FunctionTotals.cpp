#include "formats/capture/FunctionTotals.h"
#include "runtime/include/ct_totals.h"
#include "llvm/Support/Endian.h"
#include <algorithm>

using namespace llvm;
using namespace llvm::support::endian;

namespace ct {

static_assert(sizeof(ct_totals_row) == CT_TOTALS_ROW_BYTES);

constexpr uint64_t CallsInARound = UINT32_MAX, MostCalls = CT_MOST_ROUNDS * CallsInARound + 1;

void FunctionTotals::add(const FunctionTotals &More) {
  Calls += More.Calls;
  Self = int64_t(uint64_t(Self) + uint64_t(More.Self));
  Total = int64_t(uint64_t(Total) + uint64_t(More.Total));
  Longest = std::max(Longest, More.Longest);
  Doubts |= More.Doubts;
}

FunctionTotals FunctionTotals::since(const FunctionTotals &Earlier) const {
  return {Calls - Earlier.Calls, Self - Earlier.Self, Total - Earlier.Total, Longest, Doubts};
}

FunctionTotals FunctionTotals::decode(ArrayRef<uint8_t> Row, bool BigEndian) {
  const endianness Order = BigEndian ? endianness::big : endianness::little;
  const uint32_t Calls = read32(&Row[offsetof(ct_totals_row, calls)], Order);
  if (!Calls)
    return {};
  const uint64_t Longest = read32(&Row[offsetof(ct_totals_row, longest)], Order) & CT_LONGEST_MOST;
  const uint64_t Self = read64(&Row[offsetof(ct_totals_row, self)], Order);
  const uint64_t Total = read64(&Row[offsetof(ct_totals_row, total)], Order);
  FunctionTotals Read{std::min(CT_TOTAL_ROUNDS(Total) * CallsInARound + Calls, MostCalls),
                      int64_t((Self & CT_SUM_MASK) - CT_SUM_ZERO),
                      int64_t((Total & CT_SUM_MASK) - CT_SUM_ZERO),
                      Longest < CT_LONGEST_EXACT ? Longest
                                                 : CT_LONGEST_EXACT + ((Longest - CT_LONGEST_EXACT)
                                                                       << CT_LONGEST_STEP_BITS)};
  if (std::min(Read.Self, Read.Total) < -int64_t(CT_SUM_ZERO / 2))
    return {.Calls = Calls, .Doubts = Damaged};
  Read.Doubts = (Read.Calls == MostCalls ? CallsSaturated : 0) |
                (Longest == CT_LONGEST_MOST ? LongestSaturated : 0) |
                (Total & CT_TOTAL_LACKS_TIME ? LacksTime : 0) |
                (Total & CT_TOTAL_IN_DOUBT ? RecursionUnclear : 0);
  return Read;
}

void FunctionTotals::encode(MutableArrayRef<uint8_t> Row, bool BigEndian) const {
  const endianness Order = BigEndian ? endianness::big : endianness::little;
  if (!Calls)
    return;
  const uint64_t Before = std::min(Calls, MostCalls) - 1;
  const auto Sum = [](int64_t Ticks) { return std::min(CT_SUM_ZERO + Ticks, CT_SUM_MASK); };
  const bool IsFull = Sum(Self) == CT_SUM_MASK || Sum(Total) == CT_SUM_MASK;
  write32(&Row[offsetof(ct_totals_row, calls)], Before % CallsInARound + 1, Order);
  write32(&Row[offsetof(ct_totals_row, longest)], Longest ? CT_LONGEST_OF(int64_t(Longest)) : 0,
          Order);
  write64(&Row[offsetof(ct_totals_row, self)], Sum(Self), Order);
  write64(&Row[offsetof(ct_totals_row, total)],
          Sum(Total) | Before / CallsInARound * CT_TOTAL_ROUND |
              (IsFull || Doubts & (LacksTime | Damaged) ? CT_TOTAL_LACKS_TIME : 0) |
              (Doubts & RecursionUnclear ? CT_TOTAL_IN_DOUBT : 0),
          Order);
}

} // namespace ct
