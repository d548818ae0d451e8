// Tables of scores: for a terminal, a pull request or a spreadsheet.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ct {
namespace {

/// A comment on a pull request holds 65,536 characters on GitHub.
constexpr size_t MostMarkdownRows = 200;

class ScoreTable {
public:
  ScoreTable(const Coverage &Result, std::string Heading) {
    Columns.push_back({std::move(Heading)});
    for (Metric M : AllMetrics) {
      if (!Result.Totals[M].Applies)
        continue;
      Metrics.push_back(M);
      Columns.push_back({titleOf(M).str(), Table::Right});
    }
  }

  void add(std::string Name, const Scores &Totals) {
    std::vector<std::string> &Row = Rows.emplace_back(1, std::move(Name));
    for (Metric M : Metrics) {
      const Score &S = Totals[M];
      const std::string Carried = S.Carried ? "(" + utostr(S.Carried) + " carried) " : "";
      Row.push_back(
          S.Total ? formatv("{0}{1}/{2} {3,6}", Carried, S.Covered, S.Total, percentOf(S)).str()
                  : "-");
    }
  }

  Table table() const {
    Table Result(Columns);
    for (const auto &Row : Rows)
      Result.addRow(Row);
    return Result;
  }

private:
  std::vector<Metric> Metrics;
  std::vector<Table::Column> Columns;
  std::vector<std::vector<std::string>> Rows;
};

std::string labelOf(const FileCoverage &File) {
  return File.Path + (File.Source.State == SourceState::Changed ? " (changed)" : "");
}

std::string titleOf(const Coverage &Result) {
  std::string Title = Result.OnlyChangedLines ? "Coverage of changed lines" : "Coverage";
  if (Result.Totals[Metric::MCDC].Applies)
    Title += Result.UniqueCause ? " (unique-cause MC/DC)" : " (masking MC/DC)";
  return Title;
}

struct Section {
  StringRef Title;
  std::vector<std::string> Items;
};

std::vector<std::string> countsOf(const Scores &Totals, uint64_t Score::*Field) {
  std::vector<std::string> Counts;
  for (Metric M : AllMetrics)
    if (Totals[M].*Field)
      Counts.push_back(formatv("{0}: {1}", titleOf(M), Totals[M].*Field));
  return Counts.empty() ? Counts : std::vector{join(Counts, ", ")};
}

std::vector<Section> sectionsOf(const Coverage &Result) {
  std::vector<Section> Sections = {
      {"Without probes, and counted as not covered", countsOf(Result.Totals, &Score::Unmeasured)},
      {"Covered only by earlier builds", countsOf(Result.Totals, &Score::Carried)},
      {"Exempt, and left out of the figures", countsOf(Result.Totals, &Score::Exempt)},
      {"Tests", Result.Tests}};
  erase_if(Sections, [](const Section &S) { return S.Items.empty(); });
  return Sections;
}

void writeText(const Coverage &Result, ScoreTable &Rows, raw_ostream &Out) {
  Rows.add("Total", Result.Totals);
  Out << titleOf(Result) << "\n\n";
  Rows.table().writeText(Out);
  for (const Section &S : sectionsOf(Result)) {
    Out << '\n' << S.Title << ":\n";
    for (const std::string &Item : S.Items)
      Out << "  " << printable(Item) << '\n';
  }
  writeGapsText(Out, Result.Gaps);
}

void addCsvRow(raw_ostream &Out, std::vector<std::string> Row, const Scores &Totals,
               ArrayRef<std::string> Remarks) {
  for (const Score &S : Totals.Of)
    for (uint64_t Figure : {S.Covered, S.Total})
      Row.push_back(S.Applies ? utostr(Figure) : "");
  Row.push_back(join(Remarks, " | "));
  writeCsvRow(Out, Row);
}

} // namespace

void writeCoverageSummary(const Coverage &Result, raw_ostream &Out) {
  ScoreTable Rows(Result, "File");
  for (const FileCoverage &File : Result.Files)
    Rows.add(labelOf(File), File.Totals);
  writeText(Result, Rows, Out);
}

void writeCoverageByFunction(const Coverage &Result, raw_ostream &Out) {
  ScoreTable Rows(Result, "File and function");
  for (const FileCoverage &File : Result.Files) {
    Rows.add(labelOf(File), File.Totals);
    for (const FunctionCoverage &F : File.Functions)
      Rows.add(formatv("{0,6}  {1}", F.At.Line, F.Name), F.Totals);
  }
  writeText(Result, Rows, Out);
}

void writeCoverageMarkdown(const Coverage &Result, raw_ostream &Out) {
  auto WriteRest = [&Out](size_t Count) {
    if (Count > MostMarkdownRows)
      Out << "\nAnd " << Count - MostMarkdownRows << " more; see the full report.\n";
  };
  ScoreTable Rows(Result, "File");
  Rows.add("Total", Result.Totals);
  for (const FileCoverage &File : ArrayRef(Result.Files).take_front(MostMarkdownRows))
    Rows.add(labelOf(File), File.Totals);
  Out << "## " << titleOf(Result) << "\n\n";
  Rows.table().writeMarkdown(Out);
  WriteRest(Result.Files.size());
  for (const Section &S : sectionsOf(Result)) {
    Out << "\n### " << S.Title << "\n\n";
    for (const std::string &Item : ArrayRef(S.Items).take_front(MostMarkdownRows))
      Out << "- " << escapeMarkdown(Item) << '\n';
    WriteRest(S.Items.size());
  }
  writeGapsMarkdown(Out, Result.Gaps);
}

void writeCoverageCsv(const Coverage &Result, raw_ostream &Out) {
  std::vector<std::string> Header = {"kind", "file", "function", "line"};
  for (Metric M : AllMetrics)
    for (StringRef Figure : {"_covered", "_total"})
      Header.push_back((nameOf(M) + Figure).str());
  Header.push_back("remarks");
  writeCsvRow(Out, Header);
  // Those of a file with no row go into the total's.
  std::map<StringRef, std::vector<std::string>> Remarks;
  for (const FileCoverage &File : Result.Files)
    Remarks[File.Path];
  for (const Gap &G : Result.Gaps)
    Remarks[Remarks.count(G.File) ? StringRef(G.File) : ""].push_back(describe(G));
  for (const FileCoverage &File : Result.Files) {
    addCsvRow(Out, {"file", File.Path, "", ""}, File.Totals, Remarks[File.Path]);
    for (const FunctionCoverage &F : File.Functions)
      addCsvRow(Out, {"function", File.Path, F.Name, utostr(F.At.Line)}, F.Totals, {});
  }
  addCsvRow(Out, {"total", "", "", ""}, Result.Totals, Remarks[""]);
}

} // namespace ct
