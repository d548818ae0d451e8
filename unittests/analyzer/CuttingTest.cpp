#include "analyzer/plan/Cutting.h"
#include "gtest/gtest.h"
#include <numeric>
#include <random>
#include <utility>

namespace ct {
namespace {

/// Of functions that truly cost `Costs` of flash, and are all guessed to cost the same.
Cut cutOf(const std::vector<int64_t> &Costs, int64_t Room, int64_t Fixed = 0,
          int64_t ScriptRoom = Size::Unlimited) {
  const auto Measure = [&](size_t Begin, size_t End) -> llvm::Expected<Excess> {
    const int64_t Flash = std::accumulate(Costs.data() + Begin, Costs.data() + End, Fixed);
    return Excess{{Flash, 0}, Flash <= ScriptRoom};
  };
  std::vector<Weight> Guess(Costs.size(), {1, 0});
  reweigh(Guess, llvm::cantFail(Measure(0, Costs.size())).Added);
  return llvm::cantFail(cutIntoParts(Guess, {Room, 0}, Measure));
}

TEST(Cutting, WhatFillsTheRoomExactlyIsOnePart) {
  EXPECT_EQ(cutOf({30, 70}, 100).Parts.size(), 1U);
}

TEST(Cutting, PartsAreEvenAndNotFilledToTheBrim) {
  const Cut Found = cutOf(std::vector<int64_t>(12, 10), 110);
  ASSERT_EQ(Found.Parts.size(), 2U);
  EXPECT_EQ(Found.Parts[0].End, 6U);
}

TEST(Cutting, FindsTheFunctionThatIsTooLargeThoughItWasGuessedSmall) {
  const Cut Found = cutOf({10, 10, 10, 500, 10, 10, 10, 10}, 100);
  EXPECT_TRUE(Found.Parts.empty());
  ASSERT_TRUE(Found.TooLarge);
  EXPECT_EQ(Found.TooLarge->Begin, 3U);
}

TEST(Cutting, BlamesNoFunctionForACostThatEveryPartHas) {
  const Cut Found = cutOf({10, 10}, 100, /*Fixed=*/101);
  ASSERT_TRUE(Found.TooLarge);
  EXPECT_EQ(Found.TooLarge->Begin, Found.TooLarge->End);
}

TEST(Cutting, GivesUpAtTooManyParts) {
  const Cut Found = cutOf(std::vector<int64_t>(MostParts + 1, 10), 15);
  EXPECT_TRUE(Found.Parts.empty() && !Found.TooLarge);
}

TEST(Cutting, KeepsToALinkerScriptWithLessRoom) {
  const Cut Found = cutOf(std::vector<int64_t>(30, 10), 10000, 0, /*ScriptRoom=*/100);
  EXPECT_EQ(Found.Parts.size(), 3U);
}

TEST(Cutting, EveryFunctionIsInOnePartThatFitsAndFewAreWasted) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 40; ++Round) {
    std::vector<int64_t> Costs(20 + Random() % 200);
    for (int64_t &Cost : Costs)
      Cost = int64_t(Random() % 4 ? Random() % 40 : Random() % 200);
    const auto Fixed = int64_t(Random() % 50), Room = int64_t(800 + Random() % 3000);
    const Cut Found = cutOf(Costs, Room, Fixed);
    size_t Next = 0;
    for (const Share &Part : Found.Parts) {
      EXPECT_EQ(std::exchange(Next, Part.End), Part.Begin);
      EXPECT_LE(Part.Measured.Added.Flash, Room);
    }
    EXPECT_EQ(Next, Costs.size());
    const int64_t Least = std::accumulate(Costs.begin(), Costs.end(), int64_t(0)) / (Room - Fixed);
    EXPECT_LE(int64_t(Found.Parts.size()), Least + 2 + Least / 5);
  }
}

} // namespace
} // namespace ct
