#include "analyzer/html/PageData.h"
#include "formats/support/Text.h"

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

Value scores(const Scores &Totals) {
  return jsonList(Totals.Of, [](const Score &S) -> Value {
    return S.Applies ? Value(Array{S.Covered, S.Total, S.Unmeasured, S.Exempt}) : nullptr;
  });
}

Value hits(const Hits &H) { return Array{nameOf(H.State), H.Count, H.AtLeast}; }

Value functionData(const FunctionCoverage &F) {
  return Object{{"name", validUtf8(F.Name)},
                {"line", F.At.Line},
                {"entered", hits(F.Entered)},
                {"scores", scores(F.Totals)}};
}

Value unprobedData(const Unprobed &G) {
  return Object{{"line", G.At.Line},
                {"what", validUtf8(G.What)},
                {"reason", validUtf8(G.Reason)},
                {"wholeFunction", G.WholeFunction}};
}

Value exemptionData(const ExemptionCoverage &E) {
  return Object{{"line", E.FirstLine}, {"reason", validUtf8(E.Reason)}};
}

Value fileData(const FileCoverage &File) {
  return Object{{"path", validUtf8(File.Path)},
                {"state", nameOf(File.Source.State)},
                {"scores", scores(File.Totals)},
                {"functions", jsonList(File.Functions, functionData)},
                {"unprobed", jsonList(File.WithoutProbes, unprobedData)},
                {"exemptions", jsonList(File.Exemptions, exemptionData)}};
}

Value conditionData(const ConditionCoverage &C) {
  const auto Vector = [](const TestVector &V) { return Array{V.Values, V.Result}; };
  return Object{{"text", validUtf8(C.Text)},
                {"whenTrue", hits(C.True)},
                {"whenFalse", hits(C.False)},
                {"independence", nameOf(C.Independence)},
                {"needed", jsonList(C.Needed, Vector)},
                {"note", validUtf8(C.Note)}};
}

Value decisionData(const DecisionCoverage &D) {
  const auto Outcome = [](const OutcomeCoverage &O) {
    return Object{{"label", validUtf8(O.Label)}, {"taken", hits(O.Taken)}};
  };
  return Object{{"line", D.At.Line},
                {"column", D.At.Column},
                {"kind", nameOf(D.Kind)},
                {"text", validUtf8(D.Text)},
                {"evaluated", D.Evaluated},
                {"outcomes", jsonList(D.Outcomes, Outcome)},
                {"conditions", D.AtMCDCLevel ? jsonList(D.Conditions, conditionData) : Array()}};
}

Value lineData(const LineCoverage &L) {
  return Array{L.Line, hits(L.Ran), L.Partial, Array(L.Tests)};
}

} // namespace

Value coverageData(const Coverage &Covered) {
  const auto MetricData = [](Metric M) {
    return Object{{"name", nameOf(M)}, {"title", titleOf(M)}};
  };
  return Object{{"metrics", jsonList(AllMetrics, MetricData)},
                {"scores", scores(Covered.Totals)},
                {"uniqueCause", Covered.UniqueCause},
                {"files", jsonList(Covered.Files, fileData)},
                {"tests", jsonList(Covered.Tests, validUtf8)}};
}

Value sourceData(const FileCoverage &File) {
  Array Missed;
  for (const StatementCoverage &S : File.Statements)
    if (S.Began.State == Status::Missed)
      Missed.push_back(Array{S.At.Line, S.At.Column, ""});
  for (const CallCoverage &C : File.Calls)
    if (C.Made.State == Status::Missed)
      Missed.push_back(Array{C.At.Line, C.At.Column, validUtf8(C.Callee)});
  return Object{{"text", jsonList(splitLines(File.Source.Text), validUtf8)},
                {"lines", jsonList(File.Lines, lineData)},
                {"decisions", jsonList(File.Decisions, decisionData)},
                {"missed", std::move(Missed)}};
}

} // namespace ct
