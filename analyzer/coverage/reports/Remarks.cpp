#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/text/Table.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

std::string describe(const Gap &G) {
  return formatv("{0}{1}: {2}: {3}", G.WholeFunction ? "not instrumented" : "not measured",
                 G.Exempt ? " (exempt)" : "", G.What, G.Reason);
}

std::string describe(const ExemptionCoverage &E) {
  std::string Text = E.OnlyDecisions ? "decisions exempt" : "exempt";
  if (E.LastLine == UINT32_MAX)
    Text += " through the end of the file";
  else if (E.LastLine != E.FirstLine)
    Text += formatv(" through line {0}", E.LastLine);
  if (E.Ran)
    Text += E.OnlyDecisions ? ", BUT EVERY OUTCOME WAS TAKEN" : ", BUT IT RAN";
  return Text + ": " + E.Reason;
}

std::vector<std::string> remarksOn(const FileCoverage &File) {
  std::vector<std::string> Remarks;
  if (File.Source.State == SourceState::Changed)
    Remarks.push_back("changed since it was instrumented");
  for (Metric M : AllMetrics)
    if (uint64_t Count = File.Totals[M].Unmeasured)
      Remarks.push_back(formatv("{0} coverage: {1} not measured in these runs", nameOf(M),
                                plural(Count, "item")));
  for (const Gap &G : File.Gaps)
    Remarks.push_back(formatv("line {0}: {1}", G.At.Line, describe(G)));
  for (const ExemptionCoverage &E : File.Exemptions)
    Remarks.push_back(formatv("line {0}: {1}", E.FirstLine, describe(E)));
  return Remarks;
}

} // namespace ct
