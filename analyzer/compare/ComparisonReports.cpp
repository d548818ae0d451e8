#include "analyzer/compare/Comparison.h"
#include "analyzer/gaps/GapOutput.h"
#include "analyzer/text/Escape.h"
#include "analyzer/text/Table.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace ct {
namespace {

constexpr std::array<StringLiteral, 4> ShiftNames = {"lost", "no_longer_measured", "gained",
                                                     "newly_measured"},
                                       ShiftTitles = {"Lost", "No longer measured", "Gained",
                                                      "Newly measured"};
constexpr std::array<StringLiteral, 3> FateNames = {"changed", "new", "removed"},
                                       FateTitles = {"Changed functions", "New functions",
                                                     "Removed functions"};

std::string fractionOf(const Score &S) {
  return S.Applies ? utostr(S.Covered) + "/" + utostr(S.Total) : "-";
}

std::vector<Metric> comparedMetrics(const CoverageComparison &Result) {
  std::vector<Metric> Shown;
  for (const Metric M : AllMetrics)
    if (Result.Before[M].Applies || Result.After[M].Applies)
      Shown.push_back(M);
  return Shown;
}

Table tableOfTotals(const CoverageComparison &Result) {
  std::vector<Table::Column> Columns = {
      {"Metric"}, {"Before", Table::Right}, {"After", Table::Right}};
  for (const StringRef Title : ShiftTitles)
    Columns.push_back({Title.str(), Table::Right});
  Table Totals(std::move(Columns));
  for (const Metric M : comparedMetrics(Result)) {
    std::vector<std::string> Cells = {titleOf(M).str()};
    for (const Score &S : {Result.Before[M], Result.After[M]})
      Cells.push_back(S.Total ? fractionOf(S) + " " + percentOf(S) : fractionOf(S));
    for (const Shift How : AllShifts)
      Cells.push_back(utostr(Result.count(How, M)));
    Totals.addRow(std::move(Cells));
  }
  return Totals;
}

Table tableOfItems(const CoverageComparison &Result, Shift How) {
  Table Items({{"Place"}, {"Function"}, {"Metric"}, {"Item"}});
  for (const ShiftedItem &Item : Result.Items)
    if (Item.How == How)
      Items.addRow({Place{Item.Path, Item.At.Line, Item.At.Column}.text(), Item.Function,
                    nameOf(Item.Of).str(), Item.What});
  return Items;
}

Table tableOfFunctions(const CoverageComparison &Result, UnpairedFunction::Fate Is) {
  const std::vector<Metric> Metrics = comparedMetrics(Result);
  std::vector<Table::Column> Columns = {{"Place"}, {"Function"}};
  for (const Metric M : Metrics)
    Columns.push_back({titleOf(M).str(), Table::Right});
  Columns.push_back({"Note"});
  Table Functions(std::move(Columns));
  for (const UnpairedFunction &F : Result.Functions) {
    if (F.Is != Is)
      continue;
    std::vector<std::string> Cells = {Place{F.Path, F.Line}.text(), F.Name};
    for (const Metric M : Metrics)
      Cells.push_back(Is == UnpairedFunction::Changed
                          ? fractionOf(F.Before[M]) + " to " + fractionOf(F.After[M])
                          : fractionOf((Is == UnpairedFunction::New ? F.After : F.Before)[M]));
    Cells.push_back(F.Loss.empty() ? F.Note : "LOSS: " + F.Loss);
    Functions.addRow(std::move(Cells));
  }
  return Functions;
}

std::vector<std::pair<StringRef, Table>> sectionsOf(const CoverageComparison &Result) {
  std::vector<std::pair<StringRef, Table>> Sections;
  for (const Shift How : AllShifts)
    Sections.emplace_back(ShiftTitles[size_t(How)], tableOfItems(Result, How));
  for (const auto Is :
       {UnpairedFunction::Changed, UnpairedFunction::New, UnpairedFunction::Removed})
    Sections.emplace_back(FateTitles[Is], tableOfFunctions(Result, Is));
  std::erase_if(Sections, [](const auto &Section) { return Section.second.empty(); });
  return Sections;
}

std::string conclusionOf(const CoverageComparison &Result) {
  return plural(Result.UnchangedFunctions, "unchanged function") +
         " compared item by item. Losses: " + utostr(Result.losses()) + ".\n";
}

void writeScoresJson(json::OStream &Json, StringRef Key, const Scores &Side) {
  Json.attributeObject(Key, [&] {
    for (const Metric M : AllMetrics)
      if (Side[M].Applies)
        Json.attribute(nameOf(M), json::Object{{"covered", Side[M].Covered},
                                               {"total", Side[M].Total},
                                               {"unmeasured", Side[M].Unmeasured}});
  });
}

} // namespace

void writeComparisonText(const CoverageComparison &Result, raw_ostream &Out) {
  tableOfTotals(Result).writeText(Out);
  Out << '\n' << conclusionOf(Result);
  for (const auto &[Title, Rows] : sectionsOf(Result))
    Rows.writeText(Out << '\n' << Title << ":\n", 2);
  writeGapsText(Out, Result.Gaps);
}

void writeComparisonMarkdown(const CoverageComparison &Result, raw_ostream &Out) {
  tableOfTotals(Result).writeMarkdown(Out);
  Out << '\n' << conclusionOf(Result);
  for (const auto &[Title, Rows] : sectionsOf(Result))
    Rows.writeMarkdown(Out << "\n### " << Title << "\n\n");
  writeGapsMarkdown(Out, Result.Gaps);
}

void writeComparisonJson(const CoverageComparison &Result, const Provenance &From,
                         raw_ostream &Out) {
  json::OStream Json(Out);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("mcdc", Result.UniqueCause ? "unique-cause" : "masking");
    writeScoresJson(Json, "before", Result.Before);
    writeScoresJson(Json, "after", Result.After);
    Json.attribute("losses", Result.losses());
    Json.attribute("unchanged_functions", Result.UnchangedFunctions);
    for (const Shift How : AllShifts)
      Json.attributeArray(ShiftNames[size_t(How)], [&] {
        for (const ShiftedItem &Item : Result.Items)
          if (Item.How == How)
            Json.value(json::Object{{"metric", nameOf(Item.Of)},
                                    {"file", validUtf8(Item.Path)},
                                    {"line", Item.At.Line},
                                    {"column", Item.At.Column},
                                    {"function", validUtf8(Item.Function)},
                                    {"item", validUtf8(Item.What)},
                                    {"count", Item.Count}});
      });
    Json.attributeArray("functions", [&] {
      for (const UnpairedFunction &F : Result.Functions)
        Json.object([&] {
          Json.attribute("state", FateNames[F.Is]);
          Json.attribute("file", validUtf8(F.Path));
          Json.attribute("line", F.Line);
          Json.attribute("name", validUtf8(F.Name));
          writeScoresJson(Json, "before", F.Before);
          writeScoresJson(Json, "after", F.After);
          Json.attribute("note", validUtf8(F.Note));
          Json.attribute("loss", F.Loss.empty() ? json::Value(nullptr) : F.Loss);
        });
    });
    writeGapsJson(Json, Result.Gaps);
    writeProvenanceJson(Json, From);
  });
  Out << '\n';
}

} // namespace ct
