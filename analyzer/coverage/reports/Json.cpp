// Everything in the result, for other programs. docs/coverage-formats.md lists the fields.
#include "llvm/Support/JSON.h"
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/provenance/Provenance.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace ct {
namespace {

constexpr int Version = 1;

class JsonWriter {
public:
  JsonWriter(const Coverage &Result, raw_ostream &Out) : Result(Result), J(Out) {}

  void write() {
    J.object([&] {
      J.attribute("version", Version);
      text("root", Result.Root);
      J.attribute("mcdc", Result.UniqueCause ? "unique-cause" : "masking");
      J.attribute("only_changed_lines", Result.OnlyChangedLines);
      totals(Result.Totals);
      objects("files", Result.Files);
      objects("flagged_exemptions", Result.Flagged);
      texts("tests", Result.Tests);
      texts("units_never_run", Result.UnitsNeverRun);
      texts("warnings", Result.Warnings);
      writeGapsJson(J, Result.Gaps);
      if (Result.MadeFrom)
        writeProvenanceJson(J, *Result.MadeFrom);
    });
  }

private:
  void text(StringRef Key, StringRef Text) { J.attribute(Key, validUtf8(Text)); }

  void textIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }

  template <typename Range> void texts(StringRef Key, Range &&Texts) {
    J.attributeArray(Key, [&] {
      for (StringRef Text : Texts)
        J.value(validUtf8(Text));
    });
  }

  template <typename Range> void objects(StringRef Key, Range &&Items) {
    J.attributeArray(Key, [&] {
      for (const auto &Item : Items)
        J.object([&] { fields(Item); });
    });
  }

  void tests(ArrayRef<uint32_t> Tests) {
    if (!Result.Tests.empty())
      texts("tests", map_range(Tests, [this](uint32_t I) { return StringRef(Result.Tests[I]); }));
  }

  void totals(const Scores &Totals) {
    J.attributeObject("totals", [&] {
      for (Metric M : AllMetrics)
        if (Totals[M].Applies)
          J.attributeObject(nameOf(M), [&] { fields(Totals[M]); });
    });
  }

  void fields(const Score &S) {
    J.attribute("covered", S.Covered);
    J.attribute("total", S.Total);
    J.attribute("unmeasured", S.Unmeasured);
    J.attribute("exempt", S.Exempt);
    if (Result.CarriesOver)
      J.attribute("carried", S.Carried);
  }

  void fields(Position At) {
    J.attribute("line", At.Line);
    J.attribute("column", At.Column);
  }

  void fields(const Hits &H) {
    J.attribute("count", H.Count);
    J.attribute("at_least", H.AtLeast);
    J.attribute("status", nameOf(H.State));
    if (H.Carried)
      J.attribute("carried", true);
  }

  void fields(const FileCoverage &File) {
    auto IsSwitch = [](const DecisionCoverage &D) { return D.Kind == DecisionKind::Switch; };
    text("path", File.Path);
    J.attribute("source", nameOf(File.Source.State));
    totals(File.Totals);
    objects("functions", File.Functions);
    objects("lines", File.Lines);
    objects("statements", File.Statements);
    objects("decisions", make_filter_range(File.Decisions, [&](auto &D) { return !IsSwitch(D); }));
    objects("switches", make_filter_range(File.Decisions, IsSwitch));
    objects("calls", File.Calls);
    objects("not_instrumented",
            make_filter_range(File.WithoutProbes, [](auto &G) { return G.WholeFunction; }));
    objects("not_measured",
            make_filter_range(File.WithoutProbes, [](auto &G) { return !G.WholeFunction; }));
    objects("exemptions", File.Exemptions);
    objects("never_compiled", File.NeverCompiled);
  }

  void fields(const FunctionCoverage &F) {
    text("name", F.Name);
    text("linkage_name", F.LinkageName);
    fields(F.At);
    J.attribute("end_line", F.EndLine);
    fields(F.Entered);
    totals(F.Totals);
    tests(F.Tests);
  }

  void fields(const LineCoverage &Line) {
    J.attribute("line", Line.Line);
    fields(Line.Ran);
    J.attribute("partial", Line.Partial);
    tests(Line.Tests);
  }

  void fields(const StatementCoverage &S) {
    fields(S.At);
    fields(S.Began);
  }

  void fields(const DecisionCoverage &D) {
    fields(D.At);
    J.attribute("kind", nameOf(D.Kind));
    text("text", D.Text);
    objects("outcomes", D.Outcomes);
    if (D.Kind != DecisionKind::Switch)
      objects("conditions", D.Conditions);
  }

  void fields(const OutcomeCoverage &O) {
    text("label", O.Label);
    J.attribute("line", O.Line);
    fields(O.Taken);
  }

  void fields(const ConditionCoverage &C) {
    fields(C.At);
    text("text", C.Text);
    J.attribute("shown", C.Shown);
    J.attribute("status", nameOf(C.Independence));
    if (C.Carried)
      J.attribute("carried", true);
    J.attributeObject("true", [&] { fields(C.True); });
    J.attributeObject("false", [&] { fields(C.False); });
    objects("needed", C.Needed);
    textIfAny("note", C.Note);
  }

  void fields(const TestVector &V) {
    text("values", V.Values);
    J.attribute("result", V.Result);
  }

  void fields(const CallCoverage &Call) {
    fields(Call.At);
    text("callee", Call.Callee);
    fields(Call.Made);
  }

  void fields(const Unprobed &G) {
    fields(G.At);
    text("what", G.What);
    text("reason", G.Reason);
    J.attribute("exempt", G.Exempt);
  }

  void fields(const ExemptionCoverage &E) {
    J.attribute("first_line", E.FirstLine);
    J.attribute("last_line", E.LastLine);
    J.attribute("only_decisions", E.OnlyDecisions);
    text("reason", E.Reason);
    J.attribute("ran", E.Ran);
    textIfAny("id", E.Id);
    textIfAny("reviewer", E.Reviewer);
    textIfAny("decision", E.Decision);
    textIfAny("condition", E.Condition);
    textIfAny("outcome", E.Outcome);
    textIfAny("origin", E.Origin);
  }

  void fields(const FlaggedExemption &E) {
    J.attribute("flag", nameOf(E.Why));
    text("path", E.Path);
    J.attribute("line", E.Line ? json::Value(E.Line) : nullptr);
    text("reason", E.Reason);
    textIfAny("id", E.Id);
    textIfAny("reviewer", E.Reviewer);
    textIfAny("origin", E.Origin);
  }

  void fields(LineRange Lines) {
    J.attribute("first_line", Lines.First);
    J.attribute("last_line", Lines.Last);
  }

  const Coverage &Result;
  json::OStream J;
};

} // namespace

void writeCoverageJson(const Coverage &Result, raw_ostream &Out) {
  JsonWriter(Result, Out).write();
  Out << '\n';
}

} // namespace ct
