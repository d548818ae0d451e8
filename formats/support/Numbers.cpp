#include "formats/support/Numbers.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace ct {

std::optional<uint64_t> parseNumber(StringRef Text, uint64_t Most) {
  Text = Text.trim();
  const unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t Value = 0;
  if (Text.consumeInteger(Radix, Value) || Value > Most ||
      !is_contained({"", "u", "l", "ul", "lu", "ll", "ull", "llu"}, StringRef(Text.lower())))
    return std::nullopt;
  return Value;
}

std::optional<uint64_t> parseSignedNumber(StringRef Text) {
  Text = Text.trim();
  const bool IsNegative = Text.consume_front("-");
  if (!IsNegative)
    Text.consume_front("+");
  const std::optional<uint64_t> Value = parseNumber(Text);
  return Value && IsNegative ? -*Value : Value;
}

std::optional<int> parseTimeUnit(StringRef Word) {
  constexpr std::pair<StringLiteral, int> Units[] = {
      {"s sec seconds", 0},
      {"ms msec milliseconds", 3},
      {"us usec microseconds \xc2\xb5s \xce\xbcs \xb5s", 6},
      {"ns nsec nanoseconds", 9},
      {"ps picoseconds", 12}};
  for (auto [Names, Exponent] : Units)
    if (is_contained(split(Names, ' '), Word.lower()))
      return Exponent;
  return std::nullopt;
}

std::optional<WrittenTime> parseTime(StringRef Text) {
  Text = Text.trim();
  WrittenTime Time;
  if (uint64_t Whole = 0; parseNumberInto(Text, Whole))
    return WrittenTime{static_cast<long double>(Whole)};
  std::string Number = Text.substr(0, Text.find_first_not_of("0123456789+-.,eE")).str();
  StringRef Unit = Text.substr(Number.size()).ltrim();
  std::replace(Number.begin(), Number.end(), ',', '.');
  char *End = nullptr;
  Time.Value = std::strtold(Number.c_str(), &End);
  Time.Unit = parseTimeUnit(Unit);
  if (Number.empty() || *End || !(std::abs(Time.Value) < 0x1p64L) || (!Unit.empty() && !Time.Unit))
    return std::nullopt;
  StringRef Digits = StringRef(Number).substr(0, Number.find_first_of("eE"));
  long Exponent = Digits.size() < Number.size() ? std::strtol(Digits.end() + 1, nullptr, 10) : 0;
  long Decimals = static_cast<long>(Digits.split('.').second.rtrim('0').size());
  if (Time.Value != 0)
    Time.Decimals = std::clamp<long>(Decimals - std::clamp(Exponent, -99L, 99L), 0, FinestDecimals);
  return Time;
}

std::optional<double> parseWithUnit(StringRef Text, ArrayRef<std::pair<StringRef, double>> Units) {
  for (const auto &[Unit, Factor] : Units)
    if (StringRef Number = Text; Number.consume_back_insensitive(Unit)) {
      if (const std::optional<uint64_t> Whole = parseNumber(Number.trim()))
        return double(*Whole) * Factor;
      if (double Value = 0; !Text.empty() && isDigit(Text[0]) && !Number.trim().getAsDouble(Value))
        return Value * Factor;
    }
  return std::nullopt;
}

std::optional<uint64_t> parseSize(StringRef Text) {
  constexpr double Kilo = 1024, Mega = Kilo * Kilo, Most = Mega * Mega;
  static constexpr std::pair<StringRef, double> Units[] = {{"", 1},      {"b", 1},    {"kib", Kilo},
                                                           {"kb", Kilo}, {"k", Kilo}, {"mib", Mega},
                                                           {"mb", Mega}, {"m", Mega}};
  const std::optional<double> Bytes = parseWithUnit(Text, Units);
  if (!Bytes || !(*Bytes <= Most))
    return std::nullopt;
  return uint64_t(*Bytes);
}

} // namespace ct
