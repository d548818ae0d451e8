// Which totals are taken for impossible.
#include "analyzer/gaps/TotalsGaps.h"
#include "gtest/gtest.h"

namespace ct {
namespace {

bool doubtsCallerOnLinux(int64_t Self) {
  Recording Events;
  Events.Sites = {{"caller"}, {"callee"}};
  ProfileResult Profile;
  Profile.IncludesWaiting = true;
  Profile.Cost.emplace().Outside = 30;
  Profile.Totals = {{0, {.Calls = 1, .Self = Self, .Longest = 1}},
                    {1, {.Calls = 100'000, .Longest = 1}}};
  return llvm::any_of(gapsOfTotals(Profile, Events),
                      [](const Gap &G) { return G.Kind == Gap::Uncertain; });
}

TEST(TotalsGaps, AnErrorInTheCalleesCostMayLeaveACallerLessThanNothing) {
  EXPECT_FALSE(doubtsCallerOnLinux(-1'000'000));
  EXPECT_TRUE(doubtsCallerOnLinux(-10'000'000));
}

} // namespace
} // namespace ct
