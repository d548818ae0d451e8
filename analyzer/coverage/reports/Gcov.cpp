// The text that `gcov --stdout --branch-probabilities --branch-counts` writes.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static void writeLine(raw_ostream &Out, StringRef Count, uint32_t Number, const Twine &Text) {
  Out << formatv("{0,9}:{1,5}:", Count, Number) << printable(Text.str()) << '\n';
}

static void writeBranches(raw_ostream &Out, ArrayRef<DecisionCoverage> Decisions) {
  unsigned Number = 0;
  for (const DecisionCoverage &D : Decisions)
    for (const OutcomeCoverage &O : D.Outcomes)
      if (O.Taken.State != Status::Exempt)
        Out << formatv("branch {0,2} {1}\n", Number++,
                       D.Evaluated ? "taken " + utostr(O.Taken.Count) : "never executed");
}

static void writeLines(const FileCoverage &File, raw_ostream &Out) {
  std::vector<StringRef> Text = splitLines(File.Source.Text);
  ArrayRef<DecisionCoverage> Decisions = File.Decisions;
  uint32_t Next = 1;
  auto WritePlainLines = [&](size_t End) {
    for (; Next < End && Next <= Text.size(); ++Next)
      writeLine(Out, "-", Next, Text[Next - 1]);
  };
  for (const LineCoverage &Line : File.Lines) {
    if (Line.Ran.State == Status::Exempt)
      continue;
    WritePlainLines(Line.Line);
    writeLine(Out, Line.Ran.Count ? utostr(Line.Ran.Count) : "#####", Line.Line,
              Line.Line - 1 < Text.size() ? Text[Line.Line - 1] : "/*EOF*/");
    writeBranches(Out, takeThroughLine(Decisions, Line.Line));
    Next = Line.Line + 1;
  }
  WritePlainLines(SIZE_MAX);
}

void writeGcovText(const Coverage &Result, raw_ostream &Out) {
  for (const FileCoverage &File : Result.Files) {
    writeLine(Out, "-", 0, "Source:" + File.Path);
    // The format has room for remarks only after a file's name.
    if (&File == Result.Files.data())
      for (const Gap &G : Result.Gaps)
        writeLine(Out, "-", 0, "Remark:" + describe(G));
    if (File.Source.State != SourceState::Changed)
      writeLines(File, Out);
  }
}

} // namespace ct
