// Cobertura's XML, as coverage-04.dtd has it: a package for each folder, a class for each file.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace ct {
namespace {

/// Where only functions are measured, each has one line, and those are the lines.
const Score &lineScore(const Scores &Totals) {
  return Totals[Totals[Metric::Line].Applies ? Metric::Line : Metric::Function];
}

std::string rateOf(const Score &S) {
  uint64_t Parts = S.Total ? S.Covered * 10000 / S.Total : 10000;
  return formatv("{0}.{1,0+4}", Parts / 10000, Parts % 10000);
}

std::string ratesOf(const Scores &Totals) {
  return formatv(R"(line-rate="{0}" branch-rate="{1}" complexity="0")", rateOf(lineScore(Totals)),
                 rateOf(Totals[Metric::Decision]));
}

void writeLine(const LineCoverage &Line, ArrayRef<DecisionCoverage> Decisions, raw_ostream &Out) {
  const Score Branches = outcomesOf(Decisions);
  Out << formatv(R"(<line number="{0}" hits="{1}")", Line.Line, Line.Ran.Count);
  if (Branches.Total)
    Out << formatv(R"xml( branch="true" condition-coverage="{0}% ({1}/{2})")xml",
                   Branches.Covered * 100 / Branches.Total, Branches.Covered, Branches.Total);
  Out << "/>\n";
}

void writeClass(const FileCoverage &File, raw_ostream &Out) {
  // Its reader would put the counts beside the wrong lines.
  bool Changed = File.Source.State == SourceState::Changed;
  Out << formatv("<class name=\"{0}\" filename=\"{0}\" {1}>\n<methods>\n", escapeXml(File.Path),
                 ratesOf(File.Totals));
  for (const FunctionCoverage &F : File.Functions) {
    if (Changed || F.Entered.State == Status::Exempt)
      continue;
    // Jenkins refuses two methods of one name and signature.
    Out << formatv(R"(<method name="{0}" signature="{1}" {2}>)", escapeXml(F.Name),
                   F.LinkageName == F.Name ? "" : "(" + escapeXml(F.LinkageName) + ")",
                   ratesOf(F.Totals))
        << formatv("<lines><line number=\"{0}\" hits=\"{1}\"/></lines></method>\n", F.At.Line,
                   F.Entered.Count);
  }
  Out << "</methods>\n<lines>\n";
  ArrayRef<DecisionCoverage> Decisions = File.Decisions;
  for (const LineCoverage &Line : File.Lines)
    if (!Changed && Line.Ran.State != Status::Exempt)
      writeLine(Line, takeThroughLine(Decisions, Line.Line), Out);
  Out << "</lines>\n</class>\n";
}

struct Package {
  Scores Totals;
  std::vector<const FileCoverage *> Files;
};

} // namespace

void writeCobertura(const Coverage &Result, raw_ostream &Out) {
  std::map<StringRef, Package> Packages;
  for (const FileCoverage &File : Result.Files) {
    StringRef Folder = sys::path::parent_path(File.Path);
    Package &P = Packages[Folder.empty() ? "." : Folder];
    P.Files.push_back(&File);
    for (Metric M : AllMetrics)
      P.Totals[M] += File.Totals[M];
  }

  const Score &Lines = lineScore(Result.Totals), &Branches = Result.Totals[Metric::Decision];
  Out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << formatv(R"(<coverage {0} lines-covered="{1}" lines-valid="{2}" branches-covered="{3}" )"
                 R"(branches-valid="{4}" version="ct-instrument {5}" timestamp="0">)",
                 ratesOf(Result.Totals), Lines.Covered, Lines.Total, Branches.Covered,
                 Branches.Total, CT_VERSION)
      << "\n<sources><source>" << escapeXml(Result.Root) << "</source></sources>\n<packages>\n";
  for (const auto &[Name, P] : Packages) {
    Out << formatv("<package name=\"{0}\" {1}>\n<classes>\n", escapeXml(Name), ratesOf(P.Totals));
    for (const FileCoverage *File : P.Files)
      writeClass(*File, Out);
    Out << "</classes>\n</package>\n";
  }
  Out << "</packages>\n";
  writeGapsXml(Out, Result.Gaps);
  Out << "</coverage>\n";
}

} // namespace ct
