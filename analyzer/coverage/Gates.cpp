#include "analyzer/coverage/Gates.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <tuple>

using namespace llvm;

namespace ct {

constexpr uint64_t Whole = 1000000;
constexpr size_t MostDecimals = 4;

Expected<Gate> parseGate(StringRef Text) {
  auto Refuse = [Text](const Twine &Cause) {
    return createStringError("--fail-under " + Text + ": " + Cause);
  };
  StringRef Name = nameOf(Metric::Line), Percent = Text;
  if (Text.contains('='))
    std::tie(Name, Percent) = Text.split('=');
  const auto *Found =
      find_if(AllMetrics, [Name](Metric M) { return nameOf(M).equals_insensitive(Name.trim()); });
  if (Found == AllMetrics.end())
    return Refuse("there is no metric '" + Name + "'; use one of " +
                  join(map_range(AllMetrics, [](Metric M) { return nameOf(M); }), ", "));

  // In whole numbers, since 0.29 * 100 is less than 29 in floating point.
  Percent = Percent.trim();
  Percent.consume_back("%");
  auto [Units, Decimals] = Percent.split('.');
  Gate G{*Found, 0, Percent.str()};
  std::string Digits = (Units + Decimals).str();
  Digits.resize(Units.size() + MostDecimals, '0');
  if (Units.empty() || Decimals.size() > MostDecimals || !to_integer(Digits, G.Millionths, 10) ||
      G.Millionths > Whole)
    return Refuse("give a percentage from 0 to 100 with at most four decimals, as in line=82.5");
  return G;
}

static std::string optionFor(Metric M) {
  if (M == Metric::Call)
    return "--call-coverage";
  return "--coverage=" + nameOf(M == Metric::Line        ? Metric::Statement
                                : M == Metric::Condition ? Metric::MCDC
                                                         : M)
                             .str();
}

GateResult checkGate(const Gate &G, const Coverage &Result) {
  const Score &S = Result.Totals[G.Of];
  std::string Subject = nameOf(G.Of).str() + " coverage";
  if (!S.Applies)
    return {false, Subject + " was not measured; instrument with " + optionFor(G.Of)};
  if (S.Covered * Whole < G.Millionths * S.Total)
    return {false, formatv("{0} is {1} ({2} of {3}), under {4}%", Subject, percentOf(S), S.Covered,
                           S.Total, G.Percent)};

  // The statements and decisions of code without probes are unknown, and so are in no total.
  uint64_t Functions = 0, Constructs = 0;
  for (const FileCoverage &File : Result.Files)
    for (const Gap &Missing : File.Gaps)
      (Missing.WholeFunction ? Functions : Constructs) +=
          !Missing.Exempt && G.Of != Metric::Function;
  std::vector<std::string> LeftOut;
  if (Functions)
    LeftOut.push_back(plural(Functions, "function") + " that could not be instrumented");
  if (uint64_t Below = Result.FunctionsBelowLevel[size_t(G.Of)])
    LeftOut.push_back(plural(Below, "function") + " built with less than " + optionFor(G.Of));
  if (Constructs)
    LeftOut.push_back(plural(Constructs, "construct") + " without probes");
  if (LeftOut.empty())
    return {true, S.Total ? "" : Subject + " has nothing to count"};
  return {!Functions || G.Millionths < Whole, Subject + " leaves out " + join(LeftOut, " and ")};
}

} // namespace ct
