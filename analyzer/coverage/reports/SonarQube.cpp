// SonarQube's generic format, for sonar.coverageReportPaths.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {

static void writeLinesToCover(const FileCoverage &File, raw_ostream &Out) {
  ArrayRef<DecisionCoverage> Decisions = File.Decisions;
  for (const LineCoverage &Line : File.Lines) {
    const Score Branches = outcomesOf(takeThroughLine(Decisions, Line.Line));
    if (Line.Ran.State == Status::Exempt)
      continue;
    Out << formatv(R"(<lineToCover lineNumber="{0}" covered="{1}")", Line.Line,
                   Line.Ran.State == Status::Covered);
    if (Branches.Total)
      Out << formatv(R"( branchesToCover="{0}" coveredBranches="{1}")", Branches.Total,
                     Branches.Covered);
    Out << "/>\n";
  }
}

void writeSonarQube(const Coverage &Result, raw_ostream &Out) {
  Out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n";
  for (const FileCoverage &File : Result.Files) {
    // Its reader would mark the wrong lines, or refuse those past the end.
    if (File.Source.State == SourceState::Changed)
      continue;
    Out << "<file path=\"" << escapeXml(File.Path) << "\">\n";
    writeLinesToCover(File, Out);
    Out << "</file>\n";
  }
  writeGapsXml(Out, Result.Gaps);
  Out << "</coverage>\n";
}

} // namespace ct
