#include "formats/configuration/ProjectFile.h"
#include "gmock/gmock.h"

using namespace llvm;
using testing::HasSubstr;

namespace ct {
namespace {

/// The macro's value, or the error.
std::string runtimeMacro(StringRef Line, const std::string &Macro) {
  Expected<ProjectSettings> Settings = parseProjectFile(Line, "/no/such/ct.yaml");
  return Settings ? Settings->Runtime.Macros[Macro] : toString(Settings.takeError());
}

TEST(RuntimeSettings, ARateIsReadAsPeopleWriteIt) {
  for (const char *Rate : {"64000000", "64MHz", "64 mhz", "64e6", "0x3d09000", "64000000UL"})
    EXPECT_EQ(runtimeMacro(std::string("clock-hz: ") + Rate, "CT_CLOCK_HZ"), "64000000UL") << Rate;
  EXPECT_EQ(runtimeMacro("clock-hz: 32.768 kHz", "CT_CLOCK_HZ"), "32768UL");
  EXPECT_EQ(runtimeMacro("clock-hz: SystemCoreClock / 8", "CT_CLOCK_HZ"), "(SystemCoreClock / 8)");
}

TEST(RuntimeSettings, ARateThatCWouldMisreadIsRefused) {
  for (const char *Rate : {"64,000,000", "64 000 000", "32,768 kHz", "32.768", "-1", "0", "5 GHz"})
    EXPECT_THAT(runtimeMacro(std::string("clock-hz: ") + Rate, "CT_CLOCK_HZ"),
                HasSubstr("ct.yaml:1:11: error"))
        << Rate;
}

TEST(RuntimeSettings, AClockIsANameOrAnExpression) {
  EXPECT_EQ(runtimeMacro("clock: SysTick", "CT_CLOCK"), "CT_CLOCK_SYSTICK");
  EXPECT_EQ(runtimeMacro("clock: TIM2->CNT", "CT_CLOCK_READ()"), "(TIM2->CNT)");
  EXPECT_THAT(runtimeMacro("clock: (int\u00a0)T", "CT_CLOCK"), HasSubstr("no-break space"));
  EXPECT_THAT(runtimeMacro("clock: 0x40000024", "CT_CLOCK"), HasSubstr("is no clock"));
}

TEST(RuntimeSettings, ABufferIsAPowerOfTwo) {
  for (const char *Size : {"1024", "1K", "1 KiB", "1kB", "0x400"})
    EXPECT_EQ(runtimeMacro(std::string("buffer-bytes: ") + Size, "CT_BUFFER_BYTES"), "1024");
  for (const char *Size : {"1000", "256", "1.5K", "lots"})
    EXPECT_THAT(runtimeMacro(std::string("buffer-bytes: ") + Size, ""), HasSubstr("power of two"));
}

TEST(RuntimeSettings, OtherMacrosMayHaveParameters) {
  EXPECT_EQ(runtimeMacro("runtime-defines: [A, \"CT_CURRENT_TASK()=self\"]", "CT_CURRENT_TASK()"),
            "self");
  EXPECT_THAT(runtimeMacro("runtime-defines: -DA", ""), HasSubstr("NAME=VALUE"));
}

} // namespace
} // namespace ct
