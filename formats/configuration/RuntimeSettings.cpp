#include "formats/configuration/RuntimeSettings.h"
#include "formats/configuration/ProjectSettings.h"
#include "formats/support/Files.h"
#include "formats/support/Numbers.h"
#include "formats/support/Text.h"
#include "runtime/include/ct_wire.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {
namespace {

constexpr const char *ClockMacro = "CT_CLOCK", *ReadMacro = "CT_CLOCK_READ()";

Expected<std::string> asExpression(StringRef Value) {
  if (Value.find_first_of("\r\n") != StringRef::npos)
    return createStringError("an expression must stand on one line");
  if (Value.contains("\u00a0"))
    return createStringError("this holds a no-break space; type a plain one");
  return ("(" + Value + ")").str();
}

} // namespace

Error RuntimeSettings::setClock(StringRef Value, StringRef) {
  Macros.erase(ReadMacro);
  if (is_contained({"none", "cycles", "systick", "user"}, StringRef(Value.lower()))) {
    Macros[ClockMacro] = "CT_CLOCK_" + Value.upper();
    return Error::success();
  }
  if (Value.empty() || parseNumber(Value))
    return createStringError("'" + Value +
                             "' is no clock; write none, cycles, systick, user, or a C expression "
                             "that reads a counter, such as *(volatile unsigned *)0x40000024");
  Macros[ClockMacro] = "CT_CLOCK_USER";
  return asExpression(Value).moveInto(Macros[ReadMacro]);
}

Error RuntimeSettings::setClockRate(StringRef Value, StringRef) {
  const std::optional<double> Rate =
      parseWithUnit(Value, {{"ghz", 1e9}, {"mhz", 1e6}, {"khz", 1e3}, {"hz", 1}, {"", 1}});
  // To C, "64,000,000" would be zero.
  if (!Rate && (Value.contains('(') || Value.find_first_of("*/") != StringRef::npos ||
                (!Value.empty() && !isDigit(Value[0]) && Value[0] != '-')))
    return asExpression(Value).moveInto(Macros["CT_CLOCK_HZ"]);
  if (!Rate || *Rate < 1 || *Rate > UINT32_MAX || std::abs(*Rate - std::round(*Rate)) > 1e-3)
    return createStringError(
        "'" + Value +
        "' is no whole rate from 1 Hz to 4.29 GHz; write 64000000, 64 MHz, or a C "
        "expression such as SystemCoreClock");
  Macros["CT_CLOCK_HZ"] = utostr(std::llround(*Rate)) + "UL";
  return Error::success();
}

Error RuntimeSettings::setClockBits(StringRef Value, StringRef) {
  const uint64_t Bits = parseNumber(Value, 32).value_or(0);
  if (Bits < 8)
    return createStringError("'" + Value + "' is not a number of bits from 8 to 32");
  Macros["CT_CLOCK_BITS"] = utostr(Bits);
  return Error::success();
}

Error RuntimeSettings::setClockTick(StringRef Value, StringRef) {
  if (!isCName(Value))
    return createStringError("'" + Value + "' is not the name of one function");
  TicksClock = Value.str();
  return Error::success();
}

Error RuntimeSettings::setBufferBytes(StringRef Value, StringRef) {
  const uint64_t Bytes = parseSize(Value).value_or(0);
  if (Bytes < 512 || Bytes > 1 << 30 || !isPowerOf2_64(Bytes))
    return createStringError(
        "'" + Value + "' is not a power of two from 512 bytes to 1 GiB; write 1024 or 1 KiB");
  Macros["CT_BUFFER_BYTES"] = utostr(Bytes);
  return Error::success();
}

Error RuntimeSettings::setFlightRecorder(StringRef Value, StringRef) {
  Expected<bool> IsOn = parseSwitch(Value);
  if (!IsOn)
    return IsOn.takeError();
  Macros["CT_FLIGHT_RECORDER"] = *IsOn ? "1" : "0";
  return Error::success();
}

Error RuntimeSettings::setCores(StringRef Value, StringRef) {
  const uint64_t Cores = parseNumber(Value, CT_MOST_CORES).value_or(0);
  if (!Cores)
    return createStringError("'" + Value + "' is not a number of cores from 1 to " +
                             Twine(CT_MOST_CORES));
  Macros["CT_CORES"] = utostr(Cores);
  return Error::success();
}

Error RuntimeSettings::setCoreId(StringRef Value, StringRef) {
  if (Value.empty() || parseNumber(Value))
    return createStringError("'" + Value +
                             "' tells no cores apart; write a C expression, such as "
                             "*(volatile unsigned *)0xd0000000");
  return asExpression(Value).moveInto(Macros["CT_CORE_ID()"]);
}

Error RuntimeSettings::setPort(StringRef Value, StringRef Base) {
  const std::string Folder = absolutePath(Value, Base);
  Port = sys::fs::exists(joinPath(Folder, "ct_port.h")) ? Folder : Value.lower();
  return Error::success();
}

Error RuntimeSettings::addMacro(StringRef Value, StringRef) {
  const auto [Name, Meaning] = Value.split('=');
  if (!isCName(Name.split('(').first.trim()) || Value.find_first_of("\r\n") != StringRef::npos)
    return createStringError("'" + Value + "' is not NAME or NAME=VALUE");
  Macros[Name.trim().str()] = Value.contains('=') ? Meaning.trim() : "1";
  return Error::success();
}

Error RuntimeSettings::addHeader(StringRef Value, StringRef Base) {
  const std::string Path = absolutePath(Value, Base);
  Headers.push_back(sys::fs::is_regular_file(Path) ? Path : Value.trim("<>\"").str());
  return Error::success();
}

void RuntimeSettings::fillFrom(const RuntimeSettings &Other) {
  Macros.insert(Other.Macros.begin(), Other.Macros.end());
  for (const std::string &Header : Other.Headers)
    if (!is_contained(Headers, Header))
      Headers.push_back(Header);
  Port = Port.empty() ? Other.Port : Port;
  TicksClock = TicksClock.empty() ? Other.TicksClock : TicksClock;
}

bool RuntimeSettings::needsTicks() const {
  const auto Clock = Macros.find(ClockMacro);
  return !TicksClock.empty() || (Clock != Macros.end() && Clock->second == "CT_CLOCK_SYSTICK");
}

} // namespace ct
