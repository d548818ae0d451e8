// Tables of scores: for a terminal, a pull request or a spreadsheet.
#include "analyzer/coverage/reports/Reports.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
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
      Row.push_back(S.Total ? formatv("{0}/{1} {2,6}", S.Covered, S.Total, percentOf(S)).str()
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

/// Each once, with all its lines: a macro that is left out may be used hundreds of times.
std::vector<std::string> gapsOf(const FileCoverage &File) {
  MapVector<std::string, std::vector<std::string>, StringMap<unsigned>> Lines;
  for (const Gap &G : File.Gaps)
    Lines[describe(G)].push_back(utostr(G.At.Line));
  std::vector<std::string> Items;
  for (const auto &[Text, All] : Lines)
    Items.push_back(
        formatv("{0}:{1}: {2}{3}", File.Path, All.front(), Text,
                All.size() > 1 ? " (also at " + join(drop_begin(All), ", ") + ")" : ""));
  return Items;
}

std::vector<Section> sectionsOf(const Coverage &Result) {
  Section Gaps{"Without probes"};
  Section Exemptions{"Exempt, and left out of the figures",
                     countsOf(Result.Totals, &Score::Exempt)};
  for (const FileCoverage &File : Result.Files) {
    append_range(Gaps.Items, gapsOf(File));
    for (const ExemptionCoverage &E : File.Exemptions)
      Exemptions.Items.push_back(formatv("{0}:{1}: {2}", File.Path, E.FirstLine, describe(E)));
  }
  std::vector<Section> Sections = {{"Not measured in these runs, and counted as not covered",
                                    countsOf(Result.Totals, &Score::Unmeasured)},
                                   Gaps,
                                   Exemptions,
                                   {"Units that never ran", Result.UnitsNeverRun},
                                   {"Tests", Result.Tests},
                                   {"Warnings", Result.Warnings}};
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
}

void writeCoverageCsv(const Coverage &Result, raw_ostream &Out) {
  std::vector<std::string> Header = {"kind", "file", "function", "line"};
  for (Metric M : AllMetrics)
    for (StringRef Figure : {"_covered", "_total"})
      Header.push_back((nameOf(M) + Figure).str());
  Header.push_back("remarks");
  writeCsvRow(Out, Header);
  for (const FileCoverage &File : Result.Files) {
    addCsvRow(Out, {"file", File.Path, "", ""}, File.Totals, remarksOn(File));
    for (const FunctionCoverage &F : File.Functions)
      addCsvRow(Out, {"function", File.Path, F.Name, utostr(F.At.Line)}, F.Totals, {});
  }
  addCsvRow(Out, {"total", "", "", ""}, Result.Totals, Result.Warnings);
}

} // namespace ct
