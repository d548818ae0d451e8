#include "analyzer/coverage/Gates.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <tuple>

using namespace llvm;

namespace ct {

constexpr uint64_t Whole = 1000000;
constexpr size_t MostDecimals = 4;

Expected<Gate> parseGate(StringRef Text, StringRef Option) {
  auto Refuse = [=](const Twine &Cause) {
    return createStringError("--" + Option + " " + Text + ": " + Cause);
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

static bool isUnder(const Score &S, const Gate &G) {
  return S.Covered * Whole < G.Millionths * S.Total;
}

static std::string shortfall(const Twine &Subject, const Score &S, const Gate &G) {
  return formatv("{0} is {1} ({2} of {3}), under {4}%", Subject.str(), percentOf(S), S.Covered,
                 S.Total, G.Percent);
}

/// A file with nothing of the kind to count passes. One that was built for less does not.
static GateResult checkEachFile(const Gate &G, StringRef Subject, const Coverage &Result) {
  std::vector<std::string> Failures;
  for (const FileCoverage &File : Result.Files) {
    const Score &S = File.Totals[G.Of];
    const std::string Own = (Subject + " of " + File.Path).str();
    if (isUnder(S, G))
      Failures.push_back(shortfall(Own, S, G));
    else if (!S.Applies && File.Totals[Metric::Function].Total)
      Failures.push_back(Own + " was not measured");
  }
  return {Failures.empty(), join(Failures, "; ")};
}

GateResult checkGate(const Gate &G, const Coverage &Result) {
  const Score &S = Result.Totals[G.Of];
  const std::string Subject = nameOf(G.Of).str() + " coverage";
  GateResult Bare{true, S.Total ? "" : Subject + " has nothing to count"};
  if (!S.Applies)
    Bare = {false, Subject + " was not measured; instrument with " + optionFor(G.Of)};
  else if (G.OfEachFile && S.Total)
    Bare = checkEachFile(G, Subject, Result);
  else if (isUnder(S, G))
    Bare = {false, shortfall(Subject, S, G)};
  GateResult Checked = withGaps(std::move(Bare), Subject, figureOf(G.Of), Result.Gaps);
  // The statements and decisions of a function without probes are unknown, and so are in no total.
  if (G.Millionths == Whole)
    Checked.Passed &=
        none_of(Checked.Causes, [](auto &C) { return C.Kind == Gap::NotInstrumented; });
  return Checked;
}

} // namespace ct
