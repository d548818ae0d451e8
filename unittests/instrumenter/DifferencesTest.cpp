#include "instrumenter/verify/Differences.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::ElementsAre;
using testing::IsEmpty;

namespace ct {
namespace {

constexpr ObjectSymbol Needed, GlobalCode{ObjectSymbol::Code, true}, LocalCode{ObjectSymbol::Code},
    LocalConstant{ObjectSymbol::ReadOnly}, LocalZeroes{ObjectSymbol::Zeroed};

std::vector<std::string> differencesOf(const ObjectSymbols &Before, const ObjectSymbols &After,
                                       bool Optimised = true) {
  auto MentionOf = [](StringRef Word) {
    return Word.contains("own") ? Mention::Project
           : Word == "open"     ? Mention::SystemHeader
                                : Mention::None;
  };
  std::vector<std::string> Texts;
  for (const Difference &Found :
       findDifferences(Before, After, {Optimised, {"pool_wrapper"}, MentionOf}))
    Texts.push_back(Found.Text);
  return Texts;
}

TEST(Differences, WhatOtherObjectsSeeMayNeitherComeNorGo) {
  EXPECT_THAT(differencesOf({{{"a", GlobalCode}}}, {{{"a", LocalCode}, {"_Z1bi", GlobalCode}}}),
              ElementsAre("'a' is no longer defined", "'b(int)' is newly defined"));
}

TEST(Differences, LocalAndInlineFunctionsMay) {
  EXPECT_THAT(differencesOf({{{"a", LocalCode}}}, {{{"b", LocalCode}}}), IsEmpty());
}

TEST(Differences, DataStaysInItsKindOfSection) {
  EXPECT_THAT(differencesOf({{{"_ZL5table", LocalConstant}, {"x.0", LocalConstant}}},
                            {{{"_ZL5table", LocalZeroes}, {"x.0", LocalZeroes}}}),
              ElementsAre("'table' has moved from read-only data to zeroed data"));
}

TEST(Differences, NoValueIsLeftToRunTime) {
  EXPECT_THAT(differencesOf({{{"_ZZ1fvE1s", LocalZeroes}}}, {{{"_ZZ1fvE1s", LocalZeroes},
                                                              {"_ZGVZ1fvE1s", LocalZeroes},
                                                              {"_GLOBAL__sub_I_f", LocalCode}},
                                                             1}),
              ElementsAre("'f()::s' now gets its value at run time",
                          "there is new start-up code, '_GLOBAL__sub_I_f'"));
}

TEST(Differences, OursAndTheCompilersSymbolsMayBeNeeded) {
  EXPECT_THAT(differencesOf({},
                            {{{"ct_malloc", Needed},
                              {"_Znwm7ct_site", Needed},
                              {"pool_wrapper", Needed},
                              {"_Unwind_Resume", Needed},
                              {"memcpy", Needed},
                              {"ct_unit_1", GlobalCode}}},
                            /*Optimised=*/false),
              IsEmpty());
}

TEST(Differences, TheProjectsMayNot) {
  EXPECT_THAT(
      differencesOf({}, {{{"__own_bad_size", Needed}, {"_Z3ownv", Needed}, {"select_x", Needed}}}),
      ElementsAre("'own()' is a new undefined symbol", "'__own_bad_size' is a new undefined symbol",
                  "'select_x' is a new undefined symbol"));
}

TEST(Differences, ALibrarysMayIfTheOptimiserCouldHaveRemovedTheCall) {
  const ObjectSymbols After{{{"open", Needed}, {"_ZN3fmt4failEv", Needed}}};
  EXPECT_THAT(differencesOf({}, After), IsEmpty());
  EXPECT_EQ(differencesOf({}, After, /*Optimised=*/false).size(), 2U);
}

} // namespace
} // namespace ct
