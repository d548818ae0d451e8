// The source, with a count beside each line and what is still missing below it.
#include "analyzer/coverage/CoverageGaps.h"
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

std::string countOf(const Hits &H) {
  switch (H.State) {
  case Status::Covered:
    return utostr(H.Count) + (H.AtLeast ? "+" : "") + (H.Carried ? " carried" : "");
  case Status::Missed:
    return "0";
  case Status::Unmeasured:
    return "no probe";
  case Status::Exempt:
    break;
  }
  return "exempt";
}

class Annotator {
public:
  Annotator(const Coverage &Result, const FileCoverage &File, raw_ostream &Out)
      : Result(Result), File(File), Out(Out), Lines(File.Lines), Statements(File.Statements),
        Decisions(File.Decisions), Calls(File.Calls), Gaps(File.WithoutProbes),
        Exemptions(File.Exemptions), NeverCompiled(File.NeverCompiled) {}

  void write() {
    Out << printable(File.Path);
    if (File.Source.State == SourceState::Changed)
      Out << ": changed since it was instrumented; the line numbers are those of the old text";
    else if (File.Source.State == SourceState::Missing)
      Out << ": the source was not found";
    Out << '\n';
    uint32_t Number = 0;
    for (StringRef Text : splitLines(File.Source.Text))
      writeLine(++Number, Text);
    // With no text to show, the counts still stand.
    while (!Lines.empty())
      writeLine(Lines.front().Line, "");
    writeNotes(UINT32_MAX, /*Partial=*/false);
    Out << '\n';
  }

private:
  void note(const Twine &Text) { Out.indent(18) << "^ " << printable(Text.str()) << '\n'; }

  void writeLine(uint32_t Number, StringRef Text) {
    const LineCoverage *Line = nullptr;
    if (!Lines.empty() && Lines.front().Line <= Number) {
      Line = &Lines.front();
      Lines = Lines.drop_front();
    }
    NeverCompiled = NeverCompiled.drop_while([&](LineRange R) { return R.Last < Number; });
    const bool IsRemoved = !NeverCompiled.empty() && NeverCompiled.front().First <= Number;
    std::string Count = !Line                               ? (IsRemoved ? "not built" : "")
                        : Line->Ran.State == Status::Missed ? "#####"
                                                            : countOf(Line->Ran);
    bool Partial = Line && Line->Partial;
    Out << formatv("{0,10}{1} {2,5} | ", Count, Partial ? "*" : " ", Number) << printable(Text)
        << '\n';
    if (Line && Line->Ran.Count && Line->Tests != LastTests) {
      LastTests = Line->Tests;
      auto Name = [this](uint32_t Test) { return StringRef(Result.Tests[Test]); };
      note("from here run by: " +
           (LastTests.empty() ? "no named test" : join(map_range(LastTests, Name), ", ")));
    }
    writeNotes(Number, Partial);
  }

  void writeNotes(uint32_t Number, bool Partial) {
    for (; !Exemptions.empty() && Exemptions.front().FirstLine <= Number;
         Exemptions = Exemptions.drop_front())
      note(extentOf(Exemptions.front()) + ": " + Exemptions.front().Reason);
    for (const Unprobed &G : takeThroughLine(Gaps, Number))
      note(formatv("{0}{1}: {2}: {3}", G.WholeFunction ? "not instrumented" : "not measured",
                   G.Exempt ? " (exempt)" : "", G.What, G.Reason));
    for (const StatementCoverage &S : takeThroughLine(Statements, Number))
      if (Partial && S.Began.State != Status::Covered)
        note(formatv("statement at column {0}: {1}", S.At.Column, countOf(S.Began)));
    for (const DecisionCoverage &D : takeThroughLine(Decisions, Number))
      writeDecision(D);
    for (const CallCoverage &Call : takeThroughLine(Calls, Number))
      if (Call.Made.State == Status::Missed || Call.Made.State == Status::Unmeasured)
        note(formatv("call of {0} at column {1}: {2}", Call.Callee, Call.At.Column,
                     countOf(Call.Made)));
  }

  void writeDecision(const DecisionCoverage &D) {
    auto Outcome = [](const OutcomeCoverage &O) { return O.Label + " " + countOf(O.Taken); };
    note(formatv("{0} ({1}): {2}", nameOf(D.Kind), D.Text,
                 join(map_range(D.Outcomes, Outcome), ", ")));
    if (!D.AtMCDCLevel)
      return;
    for (size_t Index = 0; Index < D.Conditions.size(); ++Index) {
      const ConditionCoverage &C = D.Conditions[Index];
      StringRef Verdict =
          std::array{"shown", "NOT SHOWN", "not measured", "exempt"}[size_t(C.Independence)];
      std::string Text =
          formatv("  {0}. {1} at {2}:{3}: {4}", Index + 1, C.Text, C.At.Line, C.At.Column, Verdict);
      if (C.Carried)
        Text += ", carried";
      if (C.Independence == Status::Missed) {
        for (const TestVector &V : C.Needed)
          Text += formatv("{0} {1} -> {2}", &V == C.Needed.data() ? "; needs" : " and", V.Values,
                          V.Result);
        if (!C.Note.empty())
          Text += "; " + C.Note;
      }
      note(Text);
    }
  }

  const Coverage &Result;
  const FileCoverage &File;
  raw_ostream &Out;
  // What is still to be written.
  ArrayRef<LineCoverage> Lines;
  ArrayRef<StatementCoverage> Statements;
  ArrayRef<DecisionCoverage> Decisions;
  ArrayRef<CallCoverage> Calls;
  ArrayRef<Unprobed> Gaps;
  ArrayRef<ExemptionCoverage> Exemptions;
  ArrayRef<LineRange> NeverCompiled;
  std::vector<uint32_t> LastTests;
};

} // namespace

void writeAnnotatedSource(const Coverage &Result, raw_ostream &Out) {
  for (const FileCoverage &File : Result.Files)
    Annotator(Result, File, Out).write();
  writeCoverageSummary(Result, Out);
}

} // namespace ct
