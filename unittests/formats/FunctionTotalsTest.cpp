#include "formats/capture/FunctionTotals.h"
#include "formats/capture/CounterLedger.h"
#include "runtime/include/ct_totals.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"
#include <random>

namespace ct {
namespace {

std::vector<uint8_t> rowOf(const FunctionTotals &Totals, bool BigEndian = false) {
  std::vector<uint8_t> Row(CT_TOTALS_ROW_BYTES);
  Totals.encode(Row, BigEndian);
  return Row;
}

TEST(FunctionTotals, RowsReadAsTheyWereWritten) {
  std::mt19937_64 Random(1);
  for (int Round = 0; Round < 1000; ++Round) {
    const FunctionTotals Written{(Random() >> 27) + 1, int64_t(Random() >> 10) - 1000,
                                 int64_t(Random() >> 60) - 8, Random() >> 34};
    EXPECT_EQ(FunctionTotals::decode(rowOf(Written, Round % 2), Round % 2), Written);
  }
}

TEST(FunctionTotals, WhatDoesNotFitIsALowerBound) {
  const auto Read = FunctionTotals::decode(rowOf({1ULL << 50, 1, 1LL << 60, 1ULL << 50}), false);
  EXPECT_EQ(Read.Doubts, FunctionTotals::CallsSaturated | FunctionTotals::LongestSaturated |
                             FunctionTotals::LacksTime);
  EXPECT_GT(Read.Calls, 1ULL << 37);
}

TEST(FunctionTotals, RowThatWasClearedInPartHasNoTimes) {
  std::vector<uint8_t> Row = rowOf({3, 10, 10, 5});
  std::fill(Row.begin() + offsetof(ct_totals_row, total), Row.end(), 0);
  EXPECT_EQ(FunctionTotals::decode(Row, false),
            (FunctionTotals{.Calls = 3, .Doubts = FunctionTotals::Damaged}));
}

TEST(FunctionTotals, LedgerTakesWholeRowsAndSeesARestart) {
  CounterLedger Ledger;
  const auto Dump = [&](const FunctionTotals &Totals, size_t Bytes = CT_TOTALS_ROW_BYTES) {
    const std::vector<uint8_t> Row = rowOf(Totals);
    const llvm::StringRef Text = llvm::toStringRef(Row).take_front(Bytes);
    const CounterPiece Pieces[] = {{0, Text.take_front(8)}, {8, Text.drop_front(8)}};
    Ledger.beginDump(/*WasReset=*/false);
    return Ledger.add(
        {.size = CT_TOTALS_ROW_BYTES}, Pieces, WireFormat::of(4, false),
        [](uint32_t) { return true; }, 1);
  };
  EXPECT_EQ(Dump({2, 9, 9, 5}).Totals[0], (FunctionTotals{2, 9, 9, 5}));
  EXPECT_EQ(Dump({3, 20, 20, 11}, 16).Totals[0], FunctionTotals());
  EXPECT_EQ(Dump({4, 8, 30, 11}).Totals[0], (FunctionTotals{2, -1, 21, 11}));
  EXPECT_TRUE(Dump({1, 1, 1, 1}).WentDown);
}

} // namespace
} // namespace ct
