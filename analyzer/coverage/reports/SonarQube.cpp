// SonarQube's generic format, for sonar.coverageReportPaths.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "formats/support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ct {

/// Its reader refuses the whole report for one line that the file lacks, as `#line` can name.
static ArrayRef<LineCoverage> linesInText(const FileCoverage &File) {
  const size_t Last =
      File.Source.State == SourceState::Current ? splitLines(File.Source.Text).size() : SIZE_MAX;
  return ArrayRef(File.Lines).take_while([&](const LineCoverage &L) { return L.Line <= Last; });
}

std::vector<Gap> gapsOfSonarQube(const Coverage &Result) {
  std::vector<Gap> LeftOut;
  for (const FileCoverage &File : Result.Files)
    for (const LineCoverage &Line : drop_begin(File.Lines, linesInText(File).size()))
      LeftOut.push_back({Gap::NotInFormat, figure::Coverage, File.Path, Line.Line, "",
                         "it lies past the end of the file, which SonarQube refuses"});
  return LeftOut;
}

std::vector<StringRef> filesOfNoSonarLanguage(const Coverage &Result) {
  constexpr StringLiteral Suffixes[] = {".c",  ".h",   ".cc",  ".cpp", ".cxx", ".c++",
                                        ".hh", ".hpp", ".hxx", ".h++", ".ipp"};
  std::vector<StringRef> Paths;
  for (const FileCoverage &File : Result.Files)
    if (File.Source.State != SourceState::Changed &&
        !is_contained(Suffixes, sys::path::extension(File.Path).lower()))
      Paths.push_back(File.Path);
  return Paths;
}

static void writeLinesToCover(const FileCoverage &File, raw_ostream &Out) {
  ArrayRef<DecisionCoverage> Decisions = File.Decisions;
  for (const LineCoverage &Line : linesInText(File)) {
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
