#include "analyzer/html/PageData.h"
#include "formats/support/Text.h"
#include "llvm/Demangle/Demangle.h"
#include <cstdlib>
#include <memory>

using namespace llvm;
using json::Array;
using json::Object;
using json::Value;

namespace ct {
namespace {

Value scores(const Scores &Totals) {
  return jsonList(Totals.Of, [](const Score &S) -> Value {
    return S.Applies ? Value(Array{S.Covered, S.Total, S.Unmeasured, S.Exempt, S.Carried})
                     : nullptr;
  });
}

Value hits(const Hits &H) { return Array{nameOf(H.State), H.Count, H.AtLeast, H.Carried}; }

/// Such as "(int, char) const"; empty if the name is not mangled.
std::string parametersOf(const std::string &LinkageName) {
  ItaniumPartialDemangler Demangler;
  if (!StringRef(LinkageName).starts_with("_Z") || Demangler.partialDemangle(LinkageName.c_str()))
    return "";
  const std::unique_ptr<char, void (*)(void *)> List(
      Demangler.getFunctionParameters(nullptr, nullptr), std::free);
  const std::string Whole = demangle(LinkageName);
  const size_t Start = List ? Whole.rfind(List.get()) : std::string::npos;
  return Start == std::string::npos ? "" : Whole.substr(Start);
}

Value functionData(const FunctionCoverage &F) {
  return Object{{"name", validUtf8(F.Name)},
                {"parameters", validUtf8(parametersOf(F.LinkageName))},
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
  return Object{{"line", E.FirstLine},
                {"lastLine", E.LastLine},
                {"onlyDecisions", E.OnlyDecisions},
                {"reason", validUtf8(E.Reason)},
                {"id", validUtf8(E.Id)},
                {"reviewer", validUtf8(E.Reviewer)},
                {"condition", validUtf8(E.Condition)},
                {"outcome", validUtf8(E.Outcome)},
                {"origin", validUtf8(E.Origin)}};
}

Value flaggedData(const FlaggedExemption &E) {
  return Object{{"flag", nameOf(E.Why)},
                {"path", validUtf8(E.Path)},
                {"line", E.Line},
                {"reason", validUtf8(E.Reason)},
                {"id", validUtf8(E.Id)},
                {"reviewer", validUtf8(E.Reviewer)},
                {"origin", validUtf8(E.Origin)}};
}

Value rangeData(LineRange Lines) { return Array{Lines.First, Lines.Last}; }

Value fileData(const FileCoverage &File) {
  return Object{{"path", validUtf8(File.Path)},
                {"state", nameOf(File.Source.State)},
                {"scores", scores(File.Totals)},
                {"functions", jsonList(File.Functions, functionData)},
                {"unprobed", jsonList(File.WithoutProbes, unprobedData)},
                {"exemptions", jsonList(File.Exemptions, exemptionData)},
                {"neverCompiled", jsonList(File.NeverCompiled, rangeData)}};
}

Value conditionData(const ConditionCoverage &C) {
  const auto Vector = [](const TestVector &V) { return Array{V.Values, V.Result}; };
  return Object{{"text", validUtf8(C.Text)},  {"whenTrue", hits(C.True)},
                {"whenFalse", hits(C.False)}, {"independence", nameOf(C.Independence)},
                {"carried", C.Carried},       {"needed", jsonList(C.Needed, Vector)},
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
                {"flagged", jsonList(Covered.Flagged, flaggedData)},
                {"tests", jsonList(Covered.Tests, validUtf8)}};
}

Value sourceData(const FileCoverage &File) {
  Array Missed, Carried;
  const auto Note = [&](Position At, const Hits &H, StringRef Callee) {
    if (H.State == Status::Missed || H.Carried)
      (H.Carried ? Carried : Missed).push_back(Array{At.Line, At.Column, validUtf8(Callee)});
  };
  for (const StatementCoverage &S : File.Statements)
    Note(S.At, S.Began, "");
  for (const CallCoverage &C : File.Calls)
    Note(C.At, C.Made, C.Callee);
  return Object{{"text", jsonList(splitLines(File.Source.Text), validUtf8)},
                {"lines", jsonList(File.Lines, lineData)},
                {"decisions", jsonList(File.Decisions, decisionData)},
                {"missed", std::move(Missed)},
                {"carried", std::move(Carried)}};
}

} // namespace ct
